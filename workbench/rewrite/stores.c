/* Placing stores by minimum cut.
 *
 * A value must be stored somewhere on every path that leads, through registers, from a definition
 * to a link into memory. So its time in registers is cut into *runs*, each within a block and
 * starting at a definition or at the block's top, and the runs and links form a flow network whose
 * capacities are the costs of a store. A run that starts with a reload needs no store, and is left
 * out. The cheapest cut stores after a cold definition, or before a cold eviction, or on the way
 * out of the loop between them.
 */
#include "rewriter.h"

#include <math.h>
#include <spillway/cut.h>

#define SIZE_BIAS \
    0.01 /* added to each store's frequency: of equal cuts, the one with fewer stores */
#define LAST_RESORT \
    1e6 /* a place that the policy does not choose is used only if no other will do */

typedef struct run {
    sw_point from;
    uint32_t in, out; /* nodes before and after its store; `in` is SW_NONE after a reload */
    uint32_t gap;     /* the instruction before which it could be stored, or SW_NONE */
} run;

typedef struct choice {
    uint32_t from, to; /* nodes */
    sw_transfer store;
} choice;

typedef struct planner {
    sw_rewriter *r;
    const sw_function *function;
    sw_network network;
    sw_value value;
    double spill_cost;
    SW_ARRAY(run) runs;
    SW_ARRAY(choice) choices;
} planner;

static double price(const planner *p, sw_store_policy suits, double frequency, double extra)
{
    if (p->r->stores == SW_STORE_BY_CUT)
        return (frequency + SIZE_BIAS) * (p->spill_cost + extra + SIZE_BIAS);
    return p->r->stores == suits ? 1 : LAST_RESORT;
}

static void add_choice(planner *p, uint32_t from, uint32_t to, sw_transfer store, double cost)
{
    sw_add_arc(&p->network, from, to, store.place == SW_NONE ? INFINITY : cost, 0);
    SW_PUSH(p->r->arena, p->choices, (choice){from, to, store});
}

static void add_run(planner *p, sw_point from, uint32_t in)
{
    SW_PUSH(p->r->arena, p->runs, (run){from, in, SW_NONE, SW_NONE});
}

/* The node from which a link at `point` leaves a run: after the run's store, if that comes first.
 */
static uint32_t leave_run(planner *p, run *from, sw_point point)
{
    const sw_block *block = sw_block_of(p->function, from->from / 2);
    if (from->gap == SW_NONE)
        for (from->gap = (from->from + 1) / 2;
             from->gap < block->end && sw_is_frozen(p->function, from->gap);)
            from->gap++;
    bool at_top = sw_read_point(from->gap) == from->from;
    sw_point source = sw_read_point(from->gap) - !at_top;
    if (from->gap == block->end || sw_read_point(from->gap) > point)
        return from->in;
    if (from->out == SW_NONE) {
        const sw_stay *stay = sw_stay_at(p->r, p->value, source);
        sw_transfer store = {sw_place_before(from->gap, at_top ? SW_ARRIVED : SW_ARRIVING),
                             p->value, stay->reg, SW_NONE, stay->lanes};
        from->out = sw_add_nodes(&p->network, 1);
        add_choice(
            p, from->in, from->out, store,
            price(p, at_top ? SW_STORE_BY_CUT : SW_STORE_AT_DEFINITION, block->frequency, 0));
    }
    return from->out;
}

static void find_runs(planner *p)
{
    const sw_rewriter *r = p->r;
    const sw_interval *interval = &r->liveness->intervals[p->value];
    const sw_block *blocks = p->function->blocks.items, *end = blocks + p->function->blocks.count;
    uint32_t u = 0;
    for (uint32_t s = r->first_stay[p->value]; s < r->first_stay[p->value + 1]; s++) {
        const sw_stay *stay = &r->stays.items[s];
        const sw_block *block = sw_block_of(p->function, stay->from / 2);
        if (sw_read_point(block->first) < stay->from || stay->fresh) {
            block++;
            if (!stay->fresh && (s == r->first_stay[p->value] || stay[-1].to < stay->from))
                add_run(p, stay->from, SW_NONE);
        }
        for (;;) {
            while (u < interval->use_count &&
                   (!interval->uses[u].writes ||
                    sw_write_point(interval->uses[u].instruction) < stay->from))
                u++;
            sw_point written =
                u < interval->use_count ? sw_write_point(interval->uses[u].instruction) : SW_NONE;
            sw_point top = block < end ? sw_read_point(block->first) : SW_NONE;
            if (SW_MIN(written, top) >= stay->to)
                break;
            if (written < top) {
                bool undefined =
                    (p->function->instructions.items[written / 2].traits & SW_UNDEFINES) &&
                    !interval->uses[u].tied;
                add_run(p, written, undefined ? SW_NONE : SW_SOURCE);
                u++;
            } else {
                add_run(p, top, sw_add_nodes(&p->network, 1));
                block++;
            }
        }
    }
}

static run *run_at(const planner *p, sw_point point)
{
    uint32_t low = 0, high = p->runs.count;
    while (high - low > 1) {
        uint32_t middle = low + (high - low) / 2;
        if (p->runs.items[middle].from <= point)
            low = middle;
        else
            high = middle;
    }
    return &p->runs.items[low];
}

static void add_link(planner *p, const sw_link *link)
{
    const sw_function *function = p->function;
    run *from = run_at(p, link->at);
    if (from->in == SW_NONE)
        return;
    uint32_t to = SW_SINK;
    double frequency = sw_block_of(function, link->at / 2)->frequency, jump = 0;
    if (link->edge != SW_NONE) {
        const sw_edge *edge = &function->edges.items[link->edge];
        frequency = edge->frequency;
        if (link->store.place >= sw_place_before(function->instructions.count, SW_ARRIVING))
            jump = p->r->problem->weights.jump;
        if (!link->to_memory)
            to = run_at(p, sw_read_point(function->blocks.items[edge->to].first))->in;
    }
    add_choice(p, leave_run(p, from, link->at), to, link->store,
               price(p, link->to_memory ? SW_STORE_AT_EVICTION : SW_STORE_BY_CUT, frequency, jump));
}

static bool store_value(planner *p, const uint32_t *links, uint32_t count)
{
    sw_rewriter *r = p->r;
    p->runs.count = p->choices.count = 0;
    p->spill_cost =
        sw_edit_cost(&r->problem->weights, sw_class_of(p->function, p->value), SW_EDIT_SPILL);
    sw_clear_network(&p->network);
    find_runs(p);
    for (uint32_t l = 0; l < count; l++)
        add_link(p, &r->links.items[links[l]]);
    if (isinf(sw_minimum_cut(&p->network)))
        return sw_fail(r->error,
                       "%s must pass through memory, but no store can go between its definition "
                       "and an unsplittable edge",
                       sw_value_name(p->function, p->value).text);
    for (uint32_t c = 0; c < p->choices.count; c++) {
        const choice *cut = &p->choices.items[c];
        if (sw_on_source_side(&p->network, cut->from) && !sw_on_source_side(&p->network, cut->to))
            SW_PUSH(r->arena, r->transfers, cut->store);
    }
    return true;
}

bool sw_place_stores(sw_rewriter *r)
{
    if (r->links.count == 0)
        return true;
    planner p = {.r = r, .function = r->function, .network = {.arena = r->arena}};
    sw_groups of = SW_GROUP_BY(r->arena, r->links, store.value, r->function->values.count);
    for (p.value = 0; p.value < r->function->values.count; p.value++) {
        const uint32_t *links = of.items + of.first[p.value];
        uint32_t count = of.first[p.value + 1] - of.first[p.value];
        bool reaches_memory = false;
        for (uint32_t l = 0; l < count; l++)
            reaches_memory |= r->links.items[links[l]].to_memory;
        if (reaches_memory && !store_value(&p, links, count))
            return false;
    }
    return true;
}
