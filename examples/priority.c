/* A complete allocator: values take registers in order of spill cost, and the rest are spilled.
 *
 *     pkg-config --cflags --libs spillway | xargs cc -shared -fPIC priority.c -o priority.so
 *     spillway compare -a ./priority.so
 */
#include <spillway/interference.h>

/* The cheapest register that is free for a value's whole life, or SW_NONE to spill it. */
static sw_reg choose(const sw_problem *problem, const sw_interference *graph, const sw_reg *given,
                     const sw_units *used, sw_value value)
{
    sw_units taken = sw_blocked_units(problem, value);
    for (uint32_t i = graph->first[value]; i < graph->first[value + 1]; i++)
        if (given[graph->neighbors[i].node] != SW_NONE)
            sw_units_add(&taken, sw_units_of(problem->target, given[graph->neighbors[i].node]));

    sw_reg best = SW_NONE;
    sw_regs choices = sw_choices(problem, value);
    for (uint32_t i = 0; i < choices.count; i++) {
        sw_reg reg = choices.items[i];
        if (sw_units_meet(&taken, sw_units_of(problem->target, reg)))
            continue;
        if (best == SW_NONE ||
            sw_saving_cost(problem, reg, used) < sw_saving_cost(problem, best, used))
            best = reg;
    }
    return best;
}

static bool allocate(const sw_problem *problem, sw_answer *answer)
{
    const sw_interference *graph = sw_interference_of(problem);
    if (!graph)
        return sw_fail_too_dense(&answer->error);

    sw_heap queue = {0}; /* gives up the least key first */
    for (sw_value value = 0; value < problem->function->values.count; value++)
        sw_heap_push(problem->arena, &queue, -sw_spill_cost(problem, value), value);

    sw_reg *given = sw_alloc_none(problem->arena, problem->function->values.count);
    sw_units used = sw_fixed_writes(problem);
    while (queue.count > 0) {
        sw_value value = sw_heap_pop(&queue).item;
        sw_reg reg = given[value] = choose(problem, graph, given, &used, value);
        SW_DECIDE(problem, sw_placed(value, reg, 0, SW_NONE), "its cost %g is the highest left",
                  sw_spill_cost(problem, value));
        if (reg != SW_NONE) {
            sw_assign(answer, value, reg);
            sw_units_add(&used, sw_units_of(problem->target, reg));
        }
    }
    return true;
}

const sw_allocator sw_plugin = {.version = SW_PLUGIN_VERSION,
                                .name = "priority",
                                .summary = "the costliest value chooses first",
                                .allocate = allocate};
