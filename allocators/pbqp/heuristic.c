/* The heuristic PBQP solver.
 *
 * When no exact reduction applies, a node is put off: it leaves the graph with its edges, and
 * chooses after all its neighbours have (the late decision of Buchwald, Zwinkau and Bersch, 2011).
 * First to go are the nodes that cannot be driven to their dearest option, after Hames and Scholz
 * (2006); then the one that risks least for each option that its neighbours can forbid.
 *
 * Unlike those papers, a choice also looks one step ahead, at the neighbours that were put off.
 */
#include "reductions.h"

#include <string.h>

/* What a neighbour that has yet to choose might gain or lose counts for less than a sure cost. */
#define LOOK_AHEAD 0.5

typedef struct guesses {
    sw_heap safe, risky;
} guesses;

/* What a node stands to lose by choosing last, if it is sure of an ordinary option. */
static double safe_key(const sw_reducer *reducer, uint32_t n)
{
    const sw_pbqp_node *node = &reducer->nodes[n];
    double key = reducer->facts[n].regret;
    for (uint32_t i = 0; reducer->facts[n].soft_links && i < node->links.count; i++)
        if (node->links.items[i].matrix->soft)
            key += node->links.items[i].scale;
    return key;
}

static double risky_key(const sw_reducer *reducer, uint32_t n)
{
    return reducer->facts[n].stake / SW_MAX(reducer->facts[n].threat, 1);
}

static uint32_t next_guess(sw_reducer *reducer, guesses *heaps)
{
    while (reducer->to_guess.count) {
        uint32_t n = reducer->to_guess.items[--reducer->to_guess.count];
        if (reducer->facts[n].stage == SW_STAGE_SAFE)
            sw_heap_push(reducer->arena, &heaps->safe, safe_key(reducer, n), n);
        else if (reducer->facts[n].stage == SW_STAGE_RISKY)
            sw_heap_push(reducer->arena, &heaps->risky, risky_key(reducer, n), n);
    }
    while (heaps->safe.count) {
        uint32_t n = sw_heap_pop(&heaps->safe).item;
        if (reducer->facts[n].stage == SW_STAGE_SAFE)
            return n;
    }
    while (heaps->risky.count) {
        sw_heap_entry entry = sw_heap_pop(&heaps->risky);
        if (reducer->facts[entry.item].stage != SW_STAGE_RISKY)
            continue;
        double key = risky_key(reducer, entry.item); /* it grows as neighbours leave */
        if (key <= entry.key)
            return entry.item;
        sw_heap_push(reducer->arena, &heaps->risky, key, entry.item);
    }
    return SW_NONE;
}

/* Tells a neighbour that has yet to choose what each of its options now costs. */
static void pass_on(sw_reducer *reducer, sw_pbqp_link link, uint32_t choice)
{
    sw_pbqp_facts *facts = &reducer->facts[link.other];
    double *costs = reducer->nodes[link.other].costs;
    sw_add_matrix_row(costs, link, choice);
    if (link.matrix->soft && facts->stage == SW_STAGE_PUT_OFF)
        sw_summarize_costs(&reducer->nodes[link.other], facts);
}

/* Adds to each of a node's options what it would do to a neighbour that was put off. */
static void look_ahead(sw_reducer *reducer, sw_pbqp_link link, double *scores)
{
    const sw_pbqp_node *other = &reducer->nodes[link.other];
    const sw_pbqp_facts *facts = &reducer->facts[link.other];
    if (link.matrix->soft) {
        uint32_t best = sw_cheapest_option(other->costs, other->option_count);
        for (uint32_t option = 0; option < link.matrix->rows; option++)
            scores[option] += LOOK_AHEAD * sw_least_with_row(other->costs, best, link, option);
        reducer->work += other->option_count + sw_entry_count(link.matrix);
    } else if (facts->regret > 0 && other->costs[facts->best] < INFINITY) {
        const sw_matrix *matrix = link.matrix->transposed;
        for (uint32_t e = matrix->first[facts->best]; e < matrix->first[facts->best + 1]; e++)
            scores[matrix->entries[e].column] += LOOK_AHEAD * facts->regret;
    }
}

static uint32_t choose(sw_reducer *reducer, uint32_t n, const uint32_t *choices)
{
    const sw_pbqp_node *node = &reducer->nodes[n];
    double *scores = node->costs;
    for (uint32_t i = 0; reducer->guessed && i < node->links.count; i++) {
        sw_pbqp_link link = node->links.items[i];
        const sw_pbqp_facts *other = &reducer->facts[link.other];
        if (other->stage != SW_STAGE_PUT_OFF || choices[link.other] != SW_NONE ||
            (other->regret == 0 && !link.matrix->soft))
            continue;
        if (scores == node->costs)
            scores = memcpy(reducer->scratch[0], scores, node->option_count * sizeof *scores);
        look_ahead(reducer, link, scores);
    }
    uint32_t choice = sw_cheapest_option(scores, node->option_count);
    return scores[choice] < INFINITY ? choice : sw_cheapest_option(node->costs, node->option_count);
}

static void announce(sw_reducer *reducer, uint32_t n, const uint32_t *choices)
{
    const sw_pbqp_node *node = &reducer->nodes[n];
    for (uint32_t i = 0; i < node->links.count; i++)
        if (choices[node->links.items[i].other] == SW_NONE)
            pass_on(reducer, node->links.items[i], choices[n]);
    reducer->work += node->option_count + node->links.count;
}

void sw_back_propagate(sw_reducer *reducer, uint32_t *choices)
{
    for (uint32_t n = 0; n < reducer->node_count; n++)
        if (sw_is_present(reducer, n))
            announce(reducer, n, choices);
    for (uint32_t i = reducer->removed.count; i-- > 0;) {
        uint32_t n = reducer->removed.items[i];
        choices[n] = reducer->facts[n].best = choose(reducer, n, choices);
        sw_report_step(reducer, SW_PBQP_CHOSEN, n);
        announce(reducer, n, choices);
    }
}

uint32_t *sw_guess_choices(sw_reducer *reducer)
{
    guesses heaps = {0};
    for (;;) {
        sw_reduce_exactly(reducer);
        uint32_t n = next_guess(reducer, &heaps);
        if (n == SW_NONE)
            break;
        bool safe = reducer->facts[n].stage == SW_STAGE_SAFE;
        sw_report_step(reducer, safe ? SW_PBQP_SAFE : SW_PBQP_RISKY, n);
        sw_remove_node(reducer, n, SW_STAGE_PUT_OFF);
        reducer->guessed = true;
    }
    uint32_t *choices = sw_alloc_none(reducer->arena, reducer->node_count);
    sw_back_propagate(reducer, choices);
    return choices;
}

sw_pbqp_solution sw_solve_pbqp(sw_arena *arena, const sw_pbqp *instance,
                               const sw_pbqp_watcher *watcher)
{
    sw_reducer *reducer = sw_new_reducer(arena, instance, watcher);
    uint32_t *choices = sw_guess_choices(reducer);
    return (sw_pbqp_solution){choices, !reducer->guessed};
}
