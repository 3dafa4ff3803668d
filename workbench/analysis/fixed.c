/* Where real registers are live or clobbered: the classic backward dataflow, on sets of units.
 *
 * Few instructions name a register that a value could have, so only those are visited, and the
 * answer is stored as the steps at which it changes.
 */
#include "analyses.h"

#include <string.h>

/* What one instruction does to the units that matter. */
typedef struct effect {
    uint32_t instruction;
    sw_units read, written, early, clobbered;
} effect;

typedef struct dataflow {
    sw_arena *arena;
    const sw_function *function;
    SW_ARRAY(effect) effects;
    uint32_t *first_effect; /* by block, and one more */
    sw_units *live_in;      /* by block */
    bool recording;
    SW_ARRAY(sw_fixed_step) steps; /* last to first */
} dataflow;

static const sw_units no_units;

static sw_units units_of_values(sw_arena *arena, const sw_function *function)
{
    sw_units units = no_units;
    bool *seen = SW_NEW(arena, bool, function->target->classes.count);
    for (sw_value value = 0; value < function->values.count; value++) {
        if (!seen[function->values.items[value].cls])
            sw_units_add(&units, &sw_class_of(function, value)->units);
        seen[function->values.items[value].cls] = true;
    }
    sw_units_remove(&units, &function->convention.reserved);
    return units;
}

static effect *effect_of(dataflow *d, uint32_t instruction)
{
    if (d->effects.count == 0 || d->effects.items[d->effects.count - 1].instruction != instruction)
        SW_PUSH(d->arena, d->effects, (effect){.instruction = instruction});
    return &d->effects.items[d->effects.count - 1];
}

static void collect_effects(dataflow *d, uint32_t i, const sw_units *relevant)
{
    const sw_instruction *instruction = &d->function->instructions.items[i];
    const sw_operand *operand = sw_operands_of(d->function, i);
    for (uint32_t k = instruction->operand_count; k > 0; k--, operand++) {
        if (!operand->fixed ||
            !sw_units_meet(sw_units_of(d->function->target, operand->id), relevant))
            continue;
        sw_units units = *sw_units_of(d->function->target, operand->id);
        sw_units_keep(&units, relevant);
        effect *e = effect_of(d, i);
        if (sw_reads(operand))
            sw_units_add(&e->read, &units);
        if (operand->role & SW_WRITE)
            sw_units_add(&e->written, &units);
        if (operand->role & SW_EARLY)
            sw_units_add(&e->early, &units);
    }
    if (instruction->clobbers) {
        effect *e = effect_of(d, i);
        e->clobbered = *instruction->clobbers;
        sw_units_keep(&e->clobbered, relevant);
    }
}

static bool same_units(const sw_units *a, const sw_units *b)
{
    return memcmp(a, b, sizeof *a) == 0;
}

/* The state holds from `from` up to the step recorded before. */
static void record(dataflow *d, sw_point from, const sw_units *held, const sw_units *clobbered)
{
    if (!d->recording || from == d->steps.items[d->steps.count - 1].from)
        return;
    sw_fixed_step step = {from, *held, *held}, *next = &d->steps.items[d->steps.count - 1];
    sw_units_add(&step.blocked, clobbered);
    if (d->steps.count > 1 && same_units(&next->held, held) &&
        same_units(&next->blocked, &step.blocked))
        next->from = from;
    else
        SW_PUSH(d->arena, d->steps, step);
}

/* Steps `live` backwards over an instruction; an exception there needs `raised`. */
static void pass_effect(dataflow *d, const effect *e, sw_units *live, const sw_units *raised)
{
    sw_units held = *live;
    sw_units_add(&held, &e->written);
    sw_units_add(&held, raised);
    record(d, sw_write_point(e->instruction), &held, &e->clobbered);
    sw_units_remove(live, &e->written);
    sw_units_add(live, raised);
    sw_units_remove(live, &e->clobbered);
    sw_units_add(live, &e->read);
    held = *live;
    sw_units_add(&held, &e->early);
    record(d, sw_read_point(e->instruction), &held, &no_units);
}

/* Returns what a block needs from its predecessors. */
static sw_units pass_block(dataflow *d, uint32_t b)
{
    const sw_block *block = &d->function->blocks.items[b];
    const sw_edge *edges = d->function->edges.items + block->first_out;
    uint32_t edge_count = block->out_count, end = d->first_effect[b + 1];
    sw_units live = no_units;
    while (end > d->first_effect[b] || edge_count > 0) {
        const effect *e = end > d->first_effect[b] ? &d->effects.items[end - 1] : NULL;
        uint32_t i =
            SW_MAX(e ? e->instruction : 0, edge_count ? edges[edge_count - 1].instruction : 0);
        record(d, sw_read_point(i + 1), &live, &no_units);
        sw_units raised = no_units;
        for (; edge_count > 0 && edges[edge_count - 1].instruction == i; edge_count--)
            sw_units_add(edges[edge_count - 1].exceptional ? &raised : &live,
                         &d->live_in[edges[edge_count - 1].to]);
        if (e && e->instruction == i)
            pass_effect(d, &d->effects.items[--end], &live, &raised);
        else
            sw_units_add(&live, &raised);
    }
    record(d, sw_read_point(block->first), &live, &no_units);
    if (b > 0 && block->arrivals.count > 0) {
        sw_units arrivals = sw_units_of_all(d->function->target, block->arrivals);
        sw_units_remove(&live, &arrivals);
    }
    return live;
}

static void solve(dataflow *d)
{
    const sw_function *function = d->function;
    SW_ARRAY(uint32_t) work = {0};
    for (uint32_t b = 0; b < function->blocks.count; b++)
        if (d->first_effect[b] < d->first_effect[b + 1])
            SW_PUSH(d->arena, work, b);
    while (work.count > 0) {
        uint32_t b = work.items[--work.count];
        sw_units live = pass_block(d, b);
        if (same_units(&live, &d->live_in[b]))
            continue;
        d->live_in[b] = live;
        for (uint32_t k = 0; k < function->blocks.items[b].in_count; k++)
            SW_PUSH(d->arena, work, sw_edge_in(function, &function->blocks.items[b], k)->from);
    }
}

static void publish(const dataflow *d, sw_liveness *liveness)
{
    uint32_t count = d->steps.count;
    sw_fixed_step *steps = d->steps.items;
    for (uint32_t s = 0; s < count / 2; s++) {
        sw_fixed_step swapped = steps[s];
        steps[s] = steps[count - 1 - s];
        steps[count - 1 - s] = swapped;
    }
    uint32_t *step_at = SW_NEW_RAW(d->arena, uint32_t, steps[count - 1].from);
    for (uint32_t s = 0; s + 1 < count; s++)
        for (sw_point point = steps[s].from, end = steps[s + 1].from; point < end; point++)
            step_at[point] = s;
    steps[count - 1].from = SW_NONE;
    liveness->steps = steps;
    liveness->step_at = step_at;
}

void sw_find_fixed_steps(sw_arena *arena, const sw_function *function, sw_liveness *liveness)
{
    dataflow d = {
        .arena = arena,
        .function = function,
        .first_effect = SW_NEW_RAW(arena, uint32_t, function->blocks.count + 1),
        .live_in = SW_NEW(arena, sw_units, function->blocks.count),
    };
    sw_units relevant = units_of_values(arena, function);
    SW_RESERVE(arena, d.effects, function->instructions.count / 4 + 8);
    for (uint32_t b = 0; b < function->blocks.count; b++) {
        d.first_effect[b] = d.effects.count;
        for (uint32_t i = function->blocks.items[b].first; i < function->blocks.items[b].end; i++)
            collect_effects(&d, i, &relevant);
    }
    d.first_effect[function->blocks.count] = d.effects.count;
    solve(&d);

    d.recording = true;
    SW_RESERVE(arena, d.steps, 2 * d.effects.count + 2);
    SW_PUSH(arena, d.steps, (sw_fixed_step){.from = sw_read_point(function->instructions.count)});
    for (uint32_t b = function->blocks.count; b-- > 0;)
        pass_block(&d, b);
    publish(&d, liveness);
}
