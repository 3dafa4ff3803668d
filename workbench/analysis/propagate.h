/* Sub-register copy propagation: an optional step before allocation. */
#ifndef SPILLWAY_PROPAGATE_H
#define SPILLWAY_PROPAGATE_H

#include <spillway/function.h>

/* A finished function that computes the same, with the same values and blocks. Its instructions
 * are numbered anew, so baselines do not apply to it. NULL on failure. */
sw_function *sw_propagate_parts(sw_arena *arena, const sw_function *function, sw_error *error);

#endif
