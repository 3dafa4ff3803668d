/* What a problem remembers of the analyses that were asked for, and their shared steps. */
#ifndef SPILLWAY_ANALYSES_H
#define SPILLWAY_ANALYSES_H

#include <spillway/allocator.h>

struct sw_analyses {
    const sw_liveness *liveness;
    const sw_loops *loops;
    const struct sw_interference *interference;
    const struct sw_copies *copies;
};

/* Fills in `steps` and `step_at`. */
void sw_find_fixed_steps(sw_arena *arena, const sw_function *function, sw_liveness *liveness);

#endif
