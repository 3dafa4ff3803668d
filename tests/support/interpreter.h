/* Runs a function and its allocation side by side, on concrete numbers and along one path. It
 * shares no code with the checker, and is what the checker is tested against. */
#ifndef TESTS_INTERPRETER_H
#define TESTS_INTERPRETER_H

#include <spillway/allocation.h>

/* Whether every instruction on a random path gets the same inputs in both. All indices in the
 * allocation must be in range. */
bool runs_alike(sw_arena *arena, const sw_function *function, const sw_allocation *allocation,
                uint64_t seed);

#endif
