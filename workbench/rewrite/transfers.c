/* Transfers: the moves and reloads that lead from each stay to the next, in blocks and on edges.
 *
 * Stores are not decided here. Each way in which a value goes on from a register is noted as a
 * link, and stores.c chooses among them.
 *
 * No code can go on an unsplittable edge into a join. Such a block therefore takes each value
 * where those edges leave it, or in memory if they disagree. Its other edges deliver the value
 * there too, and transfers at its top then bring it to where the allocator wanted it.
 */
#include "rewriter.h"

typedef struct location {
    sw_reg reg; /* SW_NONE for memory */
    sw_lanes lanes;
} location;

static location location_of(const sw_stay *stay)
{
    return stay ? (location){stay->reg, stay->lanes} : (location){SW_NONE, 0};
}

static void add_transfer(sw_rewriter *r, uint32_t place, sw_value value, sw_reg from, sw_reg to,
                         sw_lanes lanes)
{
    if (from != to && lanes)
        SW_PUSH(r->arena, r->transfers, (sw_transfer){place, value, from, to, lanes});
}

/* Adds the move or reload that carries the `live` lanes of a value across a place. Returns whether
 * they must be in memory afterwards, because some are left behind or have to come from there. */
static bool carry(sw_rewriter *r, uint32_t place, sw_value value, location from, location to,
                  sw_lanes live)
{
    sw_lanes wanted = to.lanes & live;
    add_transfer(r, place, value, wanted & ~from.lanes ? SW_NONE : from.reg, to.reg, wanted);
    return (live & ~(from.lanes & to.lanes)) != 0;
}

static void add_link(sw_rewriter *r, uint32_t place, const sw_stay *stay, sw_lanes live,
                     sw_point at, uint32_t edge, bool to_memory)
{
    sw_transfer store = {place, stay->value, stay->reg, SW_NONE, stay->lanes & live};
    if (!sw_is_recomputed(r, stay->value))
        SW_PUSH(r->arena, r->links, (sw_link){store, at, edge, to_memory});
}

/* The lanes whose contents last from the point before `point` to it, within one block. */
static sw_lanes lasting_lanes(const sw_rewriter *r, const sw_interval *interval, uint32_t *range,
                              sw_point point)
{
    while (*range < interval->range_count && interval->ranges[*range].to <= point)
        ++*range;
    const sw_range *after = &interval->ranges[*range];
    if (*range == interval->range_count || after->from > point ||
        sw_starts_block(r->function, point))
        return 0;
    if (after->from < point)
        return after->lanes;
    return after->fresh ? 0 : after->lanes & after[-1].lanes;
}

/* `before` ends at `point` and `after` starts there; one of them may be NULL. */
static void pass_point(sw_rewriter *r, sw_value value, const sw_stay *before, const sw_stay *after,
                       sw_point point, sw_lanes live)
{
    /* A value that gives up its register to a result is stored just before that instruction. */
    uint32_t place = sw_place_before(point / 2, point % 2 ? SW_ARRIVED : SW_ARRIVING);
    if (live && carry(r, place, value, location_of(before), location_of(after), live) && before)
        add_link(r, sw_is_frozen(r->function, point / 2) ? SW_NONE : place, before, live, point - 1,
                 SW_NONE, true);
}

static void transfer_within_blocks(sw_rewriter *r, sw_value value)
{
    const sw_interval *interval = &r->liveness->intervals[value];
    uint32_t range = 0, first = r->first_stay[value], end = r->first_stay[value + 1];
    for (uint32_t s = first; s < end; s++) {
        const sw_stay *stay = &r->stays.items[s];
        if (!stay->fresh && (s == first || stay[-1].to < stay->from))
            pass_point(r, value, NULL, stay, stay->from,
                       lasting_lanes(r, interval, &range, stay->from));
        const sw_stay *next = s + 1 < end && stay[1].from == stay->to ? &stay[1] : NULL;
        pass_point(r, value, stay, next, stay->to, lasting_lanes(r, interval, &range, stay->to));
    }
}

static sw_lanes lanes_needed(const sw_rewriter *r, const sw_live *live)
{
    return sw_is_divisible(r->function, live->value) ? live->lanes
                                                     : sw_class_of(r->function, live->value)->lanes;
}

static bool is_rigid(const sw_function *function, const sw_edge *edge)
{
    return edge->unsplittable && sw_is_join(function, edge->to);
}

/* The register in which all rigid edges into a block leave a value, or SW_NONE. It is no use if
 * the block wants the value in memory, unless it was written too late to be stored. */
static sw_reg agreed_register(const sw_rewriter *r, const sw_block *block, const sw_live *live,
                              bool wanted)
{
    sw_reg agreed = SW_NONE;
    const sw_interval *interval = &r->liveness->intervals[live->value];
    for (uint32_t k = 0; k < block->in_count; k++) {
        const sw_edge *edge = sw_edge_in(r->function, block, k);
        if (!edge->unsplittable)
            continue;
        const sw_stay *stay = sw_stay_at(r, live->value, sw_write_point(edge->instruction));
        if (!stay || (live->lanes & ~stay->lanes) || (agreed != SW_NONE && agreed != stay->reg))
            return SW_NONE;
        agreed = stay->reg;
        uint32_t u =
            sw_use_after(interval, SW_MIN(edge->instruction,
                                          r->function->blocks.items[edge->from].first_branch));
        for (; u < interval->use_count && interval->uses[u].instruction <= edge->instruction; u++)
            wanted |= interval->uses[u].writes;
    }
    return wanted ? agreed : SW_NONE;
}

/* Values that are already in place claim their registers first. Two that share one on a rigid edge
 * (a copy and its source) need not be equal on the other edges. */
static void arrange_rigid_arrivals(sw_rewriter *r, uint32_t b, const sw_reg *entry)
{
    const sw_liveness *liveness = r->liveness;
    const sw_block *block = &r->function->blocks.items[b];
    sw_units claimed = liveness->steps[liveness->step_at[sw_read_point(block->first)]].held;
    for (uint32_t l = liveness->first_live_in[b]; l < liveness->first_live_in[b + 1]; l++) {
        const sw_live *live = &liveness->live_in[l];
        if (r->home[live->value] == SW_NONE)
            r->arrival[l] = agreed_register(r, block, live, entry[l] != SW_NONE);
        if (r->arrival[l] == entry[l] && entry[l] != SW_NONE) {
            sw_units units = sw_lane_units(r->function->target, entry[l], lanes_needed(r, live));
            sw_units_add(&claimed, &units);
        }
    }
    for (uint32_t l = liveness->first_live_in[b]; l < liveness->first_live_in[b + 1]; l++) {
        const sw_live *live = &liveness->live_in[l];
        if (r->arrival[l] != entry[l] && r->arrival[l] != SW_NONE) {
            sw_units units =
                sw_lane_units(r->function->target, r->arrival[l], lanes_needed(r, live));
            if (sw_units_meet(&units, &claimed))
                r->arrival[l] = SW_NONE;
            else
                sw_units_add(&claimed, &units);
        }
        if (entry[l] != SW_NONE || !sw_is_recomputed(r, live->value))
            add_transfer(r, sw_place_before(block->first, SW_ARRIVING), live->value, r->arrival[l],
                         entry[l], lanes_needed(r, live));
    }
}

static bool has_rigid_edge(const sw_function *function, const sw_block *block)
{
    for (uint32_t k = 0; k < block->in_count; k++)
        if (is_rigid(function, sw_edge_in(function, block, k)))
            return true;
    return false;
}

/* Returns, parallel to the live-in lists, the register in which each block starts with each value.
 * A value of which only a half is wanted there arrives in memory, and that half is reloaded. */
static const sw_reg *find_arrivals(sw_rewriter *r)
{
    const sw_liveness *liveness = r->liveness;
    uint32_t count = liveness->first_live_in[r->function->blocks.count],
             *cursors = sw_new_cursors(r);
    sw_reg *entry = SW_NEW_RAW(r->arena, sw_reg, count);
    r->arrival = SW_NEW_RAW(r->arena, sw_reg, count);
    for (uint32_t b = 0; b < r->function->blocks.count; b++) {
        const sw_block *block = &r->function->blocks.items[b];
        for (uint32_t l = liveness->first_live_in[b]; l < liveness->first_live_in[b + 1]; l++) {
            const sw_live *live = &liveness->live_in[l];
            sw_reg reg = r->home[live->value];
            const sw_stay *stay = reg == SW_NONE ? sw_advance_stay(r, cursors, live->value,
                                                                   sw_read_point(block->first))
                                                 : NULL;
            if (stay && (live->lanes & ~stay->lanes))
                add_transfer(r, sw_place_before(block->first, SW_ARRIVING), live->value, SW_NONE,
                             stay->reg, stay->lanes);
            else if (stay)
                reg = stay->reg;
            r->arrival[l] = entry[l] = reg;
        }
        if (has_rigid_edge(r->function, block))
            arrange_rigid_arrivals(r, b, entry);
    }
    return entry;
}

static uint32_t place_of_edge(const sw_function *function, uint32_t e)
{
    const sw_edge *edge = &function->edges.items[e];
    if (is_rigid(function, edge))
        return SW_NONE;
    if (!sw_is_join(function, edge->to))
        return sw_place_before(function->blocks.items[edge->to].first, SW_ARRIVING);
    if (!sw_edge_needs_block(function, edge))
        return sw_place_before(function->blocks.items[edge->from].first_branch, SW_LEAVING);
    return sw_place_before(function->instructions.count, SW_ARRIVING) + e;
}

static void transfer_along_edge(sw_rewriter *r, uint32_t e, const sw_reg *entry, uint32_t *cursors)
{
    const sw_liveness *liveness = r->liveness;
    const sw_edge *edge = &r->function->edges.items[e];
    uint32_t place = place_of_edge(r->function, e);
    for (uint32_t l = liveness->first_live_in[edge->to]; l < liveness->first_live_in[edge->to + 1];
         l++) {
        sw_value value = liveness->live_in[l].value;
        if (r->home[value] != SW_NONE)
            continue;
        const sw_stay *stay = sw_advance_stay(r, cursors, value, sw_write_point(edge->instruction));
        if (!stay && r->arrival[l] == SW_NONE)
            continue;
        sw_lanes live = lanes_needed(r, &liveness->live_in[l]);
        location to = {r->arrival[l], r->arrival[l] == SW_NONE ? 0 : live};
        bool to_memory = carry(r, place, value, location_of(stay), to, live);
        if (stay && (to_memory || entry[l] != SW_NONE))
            add_link(r, edge->exclusive ? SW_NONE : place, stay, live,
                     sw_write_point(edge->instruction) - edge->exceptional, e, to_memory);
    }
}

void sw_find_transfers(sw_rewriter *r)
{
    bool any_moves = false;
    for (sw_value value = 0; value < r->function->values.count; value++) {
        if (r->home[value] == SW_NONE && r->first_stay[value] < r->first_stay[value + 1]) {
            transfer_within_blocks(r, value);
            any_moves = true;
        }
    }
    if (!any_moves)
        return;
    const sw_reg *entry = find_arrivals(r);
    uint32_t *cursors = sw_new_cursors(r);
    for (uint32_t e = 0; e < r->function->edges.count; e++)
        transfer_along_edge(r, e, entry, cursors);
}
