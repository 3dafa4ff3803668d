/* Allocations as JSON, in the format of docs/formats.md. */
#ifndef SPILLWAY_ALLOCATION_JSON_H
#define SPILLWAY_ALLOCATION_JSON_H

#include <spillway/allocation.h>

#include <jansson.h>
#include <stdio.h>

#define SW_ALLOCATION_FORMAT "spillway-allocation"
#define SW_ALLOCATION_VERSION 1

/* Prints one line. `allocator` may be NULL; `regs` is the limit on the banks, or 0. */
void sw_print_allocation_json(FILE *stream, const sw_function *function,
                              const sw_allocation *allocation, const char *allocator,
                              uint32_t regs);

/* Checks only that all names and indices exist: whether it is right is for the checker to say. */
sw_allocation *sw_allocation_from_json(sw_arena *arena, const sw_function *function, json_t *json,
                                       sw_error *error);

#endif
