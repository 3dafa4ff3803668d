/* Liveness by path exploration, one value at a time (Appel and Palsberg, 2002; Brandner et al.,
 * 2011).
 *
 * From each read that its own block does not satisfy, walk backwards along edges until writes have
 * accounted for every lane. There are no sets of all values for every block, so time and memory are
 * linear in the size of the answer, and neither loops nor the block order matter.
 * Unlike the papers, it works by lane, and an edge sees only the writes that come before it leaves.
 */
#include "analyses.h"

typedef struct live_pair {
    uint32_t block;
    sw_live live;
} live_pair;

typedef struct explorer {
    sw_arena *arena;
    const sw_function *function;
    SW_ARRAY(sw_range) ranges;
    SW_ARRAY(live_pair) pairs;

    /* For the value in hand. The arrays are by block, and are left clear for the next value. */
    sw_use *uses;
    uint32_t use_count, first_range;
    sw_lanes whole; /* the lanes that it takes even when only some are live; 0 if it is divisible */
    sw_lanes *live_in;
    uint32_t *first_use;
    uint64_t *touched; /* blocks that it may be live in */
    uint32_t lowest, highest;
    SW_ARRAY(uint32_t) work;
} explorer;

static void add_operand(sw_use *use, const sw_operand *operand)
{
    if (sw_reads(operand)) {
        use->read |= operand->lanes;
        use->tied |= (operand->role & SW_WRITE) != 0;
    }
    if (operand->role & SW_WRITE) {
        use->written |= operand->lanes;
        use->ended |= operand->undef ? (sw_lanes)~0U : operand->lanes;
        use->early |= (operand->role & SW_EARLY) != 0;
    }
}

/* Lists each value's uses. Only the facts that the operands show are filled in. */
static sw_interval *collect_uses(sw_arena *arena, const sw_function *function)
{
    sw_interval *intervals = SW_NEW(arena, sw_interval, function->values.count);
    for (uint32_t k = 0; k < function->operands.count; k++)
        if (!function->operands.items[k].fixed)
            intervals[function->operands.items[k].id].use_count++;
    sw_use *room = SW_NEW_RAW(arena, sw_use, function->operands.count);
    for (sw_value value = 0; value < function->values.count; value++) {
        intervals[value].uses = room;
        room += intervals[value].use_count;
        intervals[value].use_count = 0;
    }
    for (uint32_t i = 0; i < function->instructions.count; i++) {
        const sw_operand *operand = sw_operands_of(function, i);
        for (uint32_t k = function->instructions.items[i].operand_count; k > 0; k--, operand++) {
            if (operand->fixed || (operand->role == SW_READ && operand->undef))
                continue;
            sw_interval *interval = &intervals[operand->id];
            sw_use *uses = (sw_use *)interval->uses;
            if (interval->use_count == 0 || uses[interval->use_count - 1].instruction != i)
                uses[interval->use_count++] = (sw_use){.instruction = i};
            add_operand(&uses[interval->use_count - 1], operand);
        }
    }
    return intervals;
}

static uint32_t block_of_use(const explorer *x, uint32_t use)
{
    return x->function->instructions.items[x->uses[use].instruction].block;
}

static void touch(explorer *x, uint32_t block)
{
    sw_set_bit(x->touched, block);
    x->lowest = SW_MIN(x->lowest, block);
    x->highest = SW_MAX(x->highest, block);
}

static void make_live_in(explorer *x, uint32_t block, sw_lanes lanes)
{
    if (lanes & ~x->live_in[block]) {
        x->live_in[block] |= lanes;
        SW_PUSH(x->arena, x->work, block);
    }
}

/* Starts from the lanes that each block reads before it writes them. */
static void seed(explorer *x)
{
    sw_lanes ended = 0;
    for (uint32_t u = 0, current = SW_NONE; u < x->use_count; u++) {
        uint32_t block = block_of_use(x, u);
        if (block != current) {
            current = block;
            ended = 0;
            x->first_use[block] = u;
            touch(x, block);
        }
        make_live_in(x, block, x->uses[u].read & ~ended);
        ended |= x->uses[u].ended;
    }
}

/* Which of the lanes that an edge carries come from before its block. */
static sw_lanes passing_through(const explorer *x, const sw_edge *edge, sw_lanes lanes)
{
    uint32_t end = edge->instruction + !edge->exceptional;
    for (uint32_t u = x->first_use[edge->from];
         u < x->use_count && lanes && x->uses[u].instruction < end; u++)
        lanes &= (sw_lanes)~x->uses[u].ended;
    return lanes;
}

static void explore(explorer *x)
{
    while (x->work.count > 0) {
        uint32_t b = x->work.items[--x->work.count];
        const sw_block *block = &x->function->blocks.items[b];
        for (uint32_t k = 0; k < block->in_count; k++) {
            const sw_edge *edge = sw_edge_in(x->function, block, k);
            touch(x, edge->from);
            make_live_in(x, edge->from, passing_through(x, edge, x->live_in[b]));
        }
    }
}

/* Ranges are found last to first; one that runs into the one found before it joins it. */
static inline void add_range(explorer *x, sw_point from, sw_point to, sw_lanes lanes, bool fresh)
{
    if (!lanes || from == to)
        return;
    lanes |= x->whole;
    if (x->ranges.count > x->first_range) {
        sw_range *next = &x->ranges.items[x->ranges.count - 1];
        if (next->from == to && next->lanes == lanes && !next->fresh) {
            next->from = from;
            next->fresh = fresh;
            return;
        }
    }
    SW_PUSH(x->arena, x->ranges, (sw_range){from, to, lanes, fresh});
}

/* Steps backwards over a use, and returns the lanes live before it. `live` are needed after its
 * writes; `raised` by an exception, which sees the old contents. */
static inline sw_lanes pass_use(explorer *x, sw_use *use, sw_lanes live, sw_lanes raised)
{
    sw_lanes kept = (sw_lanes)((live & ~use->ended) | raised), before = kept | use->read;
    use->writes = use->written != 0;
    use->live_after = (live | raised) != 0;
    use->tied |= use->writes && (kept || (use->early && before));
    use->reads = use->read || use->tied;
    sw_point point = sw_read_point(use->instruction);
    add_range(x, point + 1, point + 2, live | raised | use->written,
              use->writes && !use->tied && !use->early);
    add_range(x, point, point + 1, use->early ? before | use->written : before,
              use->early && !before);
    return before;
}

/* Adds the ranges in one block, whose uses are those from `first` up to `end`. Only a value that
 * is live into some block has `edge_count` edges to look at. */
static void scan_block(explorer *x, const sw_block *block, uint32_t first, uint32_t end,
                       uint32_t edge_count)
{
    const sw_edge *edges = x->function->edges.items + block->first_out;
    sw_point to = sw_read_point(block->end);
    sw_lanes live = 0;
    while (end > first || edge_count > 0) {
        uint32_t i = end > first ? x->uses[end - 1].instruction : 0;
        if (edge_count > 0)
            i = SW_MAX(i, edges[edge_count - 1].instruction);
        sw_lanes carried = 0, raised = 0;
        for (; edge_count > 0 && edges[edge_count - 1].instruction == i; edge_count--)
            *(edges[edge_count - 1].exceptional ? &raised : &carried) |=
                x->live_in[edges[edge_count - 1].to];
        if (end > first && x->uses[end - 1].instruction == i) {
            add_range(x, sw_read_point(i + 1), to, live, false);
            live = pass_use(x, &x->uses[--end], live | carried, raised);
            to = sw_read_point(i);
        } else if ((carried | raised) & ~live) {
            add_range(x, sw_read_point(i + 1), to, live, false);
            live |= carried | raised;
            to = sw_read_point(i + 1);
        }
    }
    add_range(x, sw_read_point(block->first), to, live, false);
}

static void scan_touched_blocks(explorer *x, sw_value value)
{
    uint32_t end = x->use_count, first_pair = x->pairs.count;
    for (uint32_t word = x->highest / 64 + 1; word-- > x->lowest / 64;) {
        while (x->touched[word]) {
            uint32_t b = 64 * word + 63 - (uint32_t)__builtin_clzll(x->touched[word]);
            uint32_t first = SW_MIN(x->first_use[b], end);
            const sw_block *block = &x->function->blocks.items[b];
            scan_block(x, block, first, end, block->out_count);
            if (x->live_in[b])
                SW_PUSH(x->arena, x->pairs, (live_pair){b, {value, x->live_in[b]}});
            sw_clear_bit(x->touched, b);
            x->first_use[b] = SW_NONE;
            end = first;
        }
    }
    for (uint32_t p = first_pair; p < x->pairs.count; p++)
        x->live_in[x->pairs.items[p].block] = 0;
}

/* Most values are written whole before they are read, all in one block. */
static bool is_local(const explorer *x, sw_lanes all)
{
    return !x->uses[0].read && !(all & ~x->uses[0].ended) &&
           block_of_use(x, 0) == block_of_use(x, x->use_count - 1);
}

static uint32_t sole_recomputable_definition(const explorer *x)
{
    uint32_t found = SW_NONE;
    sw_lanes written = 0;
    for (uint32_t u = 0; u < x->use_count; u++) {
        const sw_use *use = &x->uses[u];
        if (!use->writes)
            continue;
        if (found != SW_NONE || use->reads ||
            !(x->function->instructions.items[use->instruction].traits & SW_RECOMPUTABLE))
            return SW_NONE;
        found = use->instruction;
        written = use->written;
    }
    /* Recomputing writes all those lanes, so none of them may ever be left to another value. */
    for (uint32_t r = x->first_range; r < x->ranges.count && found != SW_NONE; r++)
        if (written & ~x->ranges.items[r].lanes)
            return SW_NONE;
    return found;
}

static void find_interval(explorer *x, sw_value value, sw_interval *interval)
{
    sw_lanes all = sw_class_of(x->function, value)->lanes;
    x->uses = (sw_use *)interval->uses;
    x->use_count = interval->use_count;
    x->first_range = x->ranges.count;
    x->whole = sw_is_divisible(x->function, value) ? 0 : all;
    if (x->use_count > 0 && is_local(x, all)) {
        scan_block(x, &x->function->blocks.items[block_of_use(x, 0)], 0, x->use_count, 0);
    } else if (x->use_count > 0) {
        x->lowest = SW_NONE;
        x->highest = 0;
        seed(x);
        explore(x);
        scan_touched_blocks(x, value);
    }
    interval->range_count = x->ranges.count - x->first_range;
    interval->recompute = sole_recomputable_definition(x);
}

/* Each value's ranges were pushed last to first, and the array has now stopped moving. */
static void hand_out_ranges(const explorer *x, sw_interval *intervals)
{
    sw_range *ranges = x->ranges.items;
    for (sw_value value = 0; value < x->function->values.count; value++) {
        uint32_t count = intervals[value].range_count;
        for (uint32_t r = 0; r < count / 2; r++) {
            sw_range swapped = ranges[r];
            ranges[r] = ranges[count - 1 - r];
            ranges[count - 1 - r] = swapped;
        }
        intervals[value].ranges = ranges;
        ranges += count;
    }
}

static void list_live_ins(const explorer *x, sw_liveness *liveness)
{
    sw_groups groups = SW_GROUP_BY(x->arena, x->pairs, block, x->function->blocks.count);
    sw_live *live_in = SW_NEW_RAW(x->arena, sw_live, x->pairs.count);
    for (uint32_t p = 0; p < x->pairs.count; p++)
        live_in[p] = x->pairs.items[groups.items[p]].live;
    liveness->live_in = live_in;
    liveness->first_live_in = groups.first;
}

const sw_liveness *sw_find_liveness(sw_arena *arena, const sw_function *function)
{
    explorer x = {
        .arena = arena,
        .function = function,
        .live_in = SW_NEW(arena, sw_lanes, function->blocks.count),
        .first_use = sw_alloc_none(arena, function->blocks.count),
        .touched = sw_new_bits(arena, function->blocks.count),
    };
    SW_RESERVE(arena, x.ranges, 2 * function->values.count + 1);
    SW_RESERVE(arena, x.pairs, 16 * function->blocks.count);
    sw_interval *intervals = collect_uses(arena, function);
    for (sw_value value = 0; value < function->values.count; value++)
        find_interval(&x, value, &intervals[value]);
    hand_out_ranges(&x, intervals);

    sw_liveness *liveness = SW_NEW(arena, sw_liveness, 1);
    liveness->intervals = intervals;
    list_live_ins(&x, liveness);
    sw_find_fixed_steps(arena, function, liveness);
    return liveness;
}
