/* What a problem remembers of the analyses that were asked for, and their shared steps. */
#ifndef SPILLWAY_ANALYSES_H
#define SPILLWAY_ANALYSES_H

#include <spillway/allocator.h>

struct sw_analyses {
    const sw_liveness *liveness;
    const sw_loops *loops;
    const struct sw_interference *interference;
};

/* What the operands alone show of each value. */
typedef struct sw_usage {
    uint32_t block; /* of its latest use */
    sw_lanes ended; /* by the writes in that block so far */
    bool global;    /* some block reads what it has not written */
    bool partial;   /* some operand names only a part */
} sw_usage;

/* Lists each value's uses, with only their lanes, `early` and `tied` filled in. */
sw_interval *sw_collect_uses(sw_arena *arena, const sw_function *function, sw_usage *usage);

/* Fills in `steps` and `step_at`. */
void sw_find_fixed_steps(sw_arena *arena, const sw_function *function, sw_liveness *liveness);

#endif
