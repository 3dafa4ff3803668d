/* Analyses of the control-flow graph alone. */
#ifndef SPILLWAY_FLOW_H
#define SPILLWAY_FLOW_H

#include <spillway/function.h>

/* All blocks in reverse postorder from the entry, followed by the unreachable ones. */
const uint32_t *sw_reverse_postorder(sw_arena *arena, const sw_function *function);

typedef struct sw_loop {
    uint32_t header; /* an irreducible loop has other entries too */
    uint32_t parent; /* the enclosing loop, which has a lower index; or SW_NONE */
    uint32_t depth;  /* 1 for an outermost loop */
} sw_loop;

typedef struct sw_loops {
    SW_ARRAY(sw_loop) all;
    const uint32_t *loop_of; /* by block: its innermost loop, or SW_NONE */
    const uint32_t *depth;   /* by block: 0 outside every loop */
} sw_loops;

const sw_loops *sw_find_loops(sw_arena *arena, const sw_function *function);
bool sw_loop_contains(const sw_loops *loops, uint32_t loop, uint32_t block);

/* Sets the frequencies of a finished function's blocks and edges from its shape: a branch stays in
 * its loop nine times in ten, and is otherwise even. Blocks marked in `given` (which may be NULL)
 * keep their own frequency, and pass it on. */
void sw_estimate_frequencies(sw_arena *arena, sw_function *function, const bool *given);

#endif
