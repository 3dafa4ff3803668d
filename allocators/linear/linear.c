/* Linear scan with lifetime holes and interval splitting (Wimmer and Moessenboeck, 2005).
 *
 * Take intervals by their start. One that finds a register free for the rest of its life keeps it;
 * one that finds a register free for a while is split there; otherwise either it or the holders of
 * some register go to memory until their next use. Splits move out of loops (positions.c), and the
 * rewriter resolves the edges. O(pieces x registers).
 *
 * Unlike the paper: registers overlap, so everything is asked of units; the victim is not the
 * furthest next use but the least worth, which also weighs frequencies and uses around a loop; and
 * a callee-saved register is taken only by a value that repays the save.
 */
#include "positions.h"
#include "scan.h"

#include <math.h>

/* An interval is promised a register over at most this many ranges and fixed steps, and then asks
 * again. So splitting a long one many times does not look at its whole length each time. */
enum { MAX_RANGES = 64, MAX_STEPS = 256 };

/* A part of an interval that has a register. It is *active* where it is live, *inactive* in a hole.
 */
typedef struct piece {
    sw_point changes; /* where it next ends, or turns active or inactive */
    bool active;
    sw_value value;
    sw_reg reg;
    sw_point from, to;
    const sw_range *range; /* the first that is not over */
    sw_point clash; /* if inactive, and `changes` within the current interval: see clash_of */
} piece;

typedef struct linear {
    sw_scan scan;
    sw_positions positions; /* found when first needed: most functions split nothing */
    sw_heap unhandled;      /* what is left of intervals that were split */
    SW_ARRAY(piece) pieces;
    sw_units active;   /* held by the active pieces */
    sw_point *resumes; /* by value: the one entry in `unhandled` that still counts */
    uint32_t *placed;  /* by value: the index of its latest placement */

    /* The current interval: what is left of one value's life, as far as we look. */
    sw_value value;
    const sw_interval *interval;
    const sw_range *ranges;
    sw_point now, end;
    uint32_t use; /* its first from now on */
} linear;

static const sw_positions *positions_of(linear *l)
{
    if (!l->positions.problem)
        l->positions = sw_find_positions(l->scan.problem);
    return &l->positions;
}

/* Queues the rest of a value's life from `point`, in place of anything queued for it before. */
static void resume_at(linear *l, sw_value value, sw_point point)
{
    const sw_interval *interval = &l->scan.liveness->intervals[value];
    uint32_t r = sw_range_after(interval, point);
    l->resumes[value] = SW_NONE;
    if (r == interval->range_count)
        return;
    const sw_range *range = &interval->ranges[r];
    if (point % 2 == 1 && !(range->fresh && range->from >= point) && range->from <= point) {
        resume_at(l, value, point + 1); /* a value cannot be reloaded within an instruction */
        return;
    }
    l->resumes[value] = SW_MAX(point, range->from);
    sw_heap_push(l->scan.problem->arena, &l->unhandled, l->resumes[value], value);
}

static void retire(linear *l, piece *p)
{
    l->placed[p->value] = l->scan.answer->placements.count;
    sw_place(l->scan.answer, p->value, p->reg, p->from, p->to);
    if (p->active)
        sw_units_remove(&l->active, sw_units_of(l->scan.target, p->reg));
    *p = l->pieces.items[--l->pieces.count];
}

static sw_point first_clash(const linear *l, const piece *p)
{
    const sw_range *theirs = p->range, *ours = l->ranges;
    for (sw_point end = SW_MIN(p->to, l->end);;) {
        sw_point from = SW_MAX(theirs->from, ours->from);
        if (from >= end)
            return SW_NONE;
        if (from < theirs->to && from < ours->to)
            return SW_MAX(from, l->now);
        if (SW_MIN(theirs->to, ours->to) >= end)
            return SW_NONE;
        if (theirs->to <= ours->to)
            theirs++;
        else
            ours++;
    }
}

/* Where a piece first meets the current interval, or SW_NONE. */
static sw_point clash_of(const linear *l, const piece *p)
{
    if (p->active)
        return l->now;
    return p->changes < l->end ? p->clash : SW_NONE;
}

/* Tells that a piece moves to another list, or for NULL out of all. */
static void tell_move(const linear *l, const piece *p, const char *list)
{
    const char *verb = !list ? "expire" : p->active ? "suspend" : "resume";
    SW_DECIDE(l->scan.problem, sw_scanned(l->now, sw_step(verb, p->value)), "%s %s",
              !list       ? "the scan has passed the end of its stay in"
              : p->active ? "it is in a hole of its life, and meanwhile can lend"
                          : "its hole is over, and it takes back",
              sw_register_name(l->scan.target, p->reg));
    SW_LIST(l->scan.problem, p->value, list);
}

/* Brings a piece that is not over up to the present point. */
static void advance_piece(linear *l, piece *p)
{
    while (p->range->to <= l->now)
        p->range++;
    bool active = p->range->from <= l->now;
    if (active != p->active && l->scan.problem->trace)
        tell_move(l, p, active ? "active" : "inactive");
    if (p->active && !active)
        sw_units_remove(&l->active, sw_units_of(l->scan.target, p->reg));
    p->active = active;
    p->changes = SW_MIN(p->to, active ? p->range->to : p->range->from);
}

/* Returns the units of the pieces that meet the current interval. Most pieces do not change while
 * it lasts, and are passed over. */
static sw_units update_pieces(linear *l)
{
    sw_units woken = {{0}}, ahead = {{0}};
    for (uint32_t i = l->pieces.count; i-- > 0;) {
        piece *p = &l->pieces.items[i];
        if (p->changes >= l->end)
            continue;
        if (p->to <= l->now) {
            if (l->scan.problem->trace)
                tell_move(l, p, NULL);
            retire(l, p);
            continue;
        }
        if (p->changes <= l->now)
            advance_piece(l, p);
        if (p->active)
            sw_units_add(&woken, sw_units_of(l->scan.target, p->reg));
        else if ((p->clash = first_clash(l, p)) != SW_NONE)
            sw_units_add(&ahead, sw_units_of(l->scan.target, p->reg));
    }
    sw_units_add(&l->active, &woken);
    sw_units_add(&ahead, &l->active);
    return ahead;
}

static sw_range clipped(const linear *l, const sw_range *range)
{
    return (sw_range){SW_MAX(range->from, l->now), SW_MIN(range->to, l->end), range->lanes,
                      range->fresh && range->from >= l->now};
}

/* Makes what is left of a value the current interval, and returns the units blocked for it. */
static sw_units begin_interval(linear *l, sw_value value, sw_point now)
{
    const sw_liveness *liveness = l->scan.liveness;
    l->value = value;
    l->now = now;
    l->interval = &liveness->intervals[value];
    bool is_new = now == l->interval->ranges[0].from;
    uint32_t first = is_new ? 0 : sw_range_after(l->interval, now), steps = 0;
    l->ranges = &l->interval->ranges[first];
    l->use = is_new ? 0 : sw_use_after(l->interval, now / 2);
    sw_units blocked = {{0}};
    for (uint32_t r = 0;
         r < SW_MIN(l->interval->range_count - first, MAX_RANGES) && steps <= MAX_STEPS; r++) {
        l->end = l->ranges[r].to;
        uint32_t step = liveness->step_at[SW_MAX(l->ranges[r].from, now)];
        steps += liveness->step_at[l->end - 1] - step;
        if (liveness->step_at[l->end - 1] - step > MAX_STEPS)
            l->end = liveness->steps[step + MAX_STEPS].from & ~1U;
        sw_add_blocked(liveness, clipped(l, &l->ranges[r]), &blocked);
    }
    return blocked;
}

static void assign(linear *l, sw_reg reg, sw_point to, const char *extent, const char *why)
{
    sw_take_register(&l->scan, l->value, reg);
    SW_PUSH(
        l->scan.problem->arena, l->pieces,
        (piece){SW_MIN(to, l->ranges->to), true, l->value, reg, l->now, to, l->ranges, SW_NONE});
    sw_units_add(&l->active, sw_units_of(l->scan.target, reg));
    SW_DECIDE(l->scan.problem, sw_scanned(l->now, sw_placed(l->value, reg, l->now, to)),
              "%s is free %s instruction %u, and %s", sw_register_name(l->scan.target, reg), extent,
              (to - 1) / 2, why);
    SW_LIST(l->scan.problem, l->value, "active");
    if (to < l->interval->ranges[l->interval->range_count - 1].to)
        resume_at(l, l->value, to);
}

static bool repays_save(const linear *l, sw_reg reg)
{
    if (!sw_units_meet(sw_units_of(l->scan.target, reg), &l->scan.unsaved))
        return true;
    /* Later values will use the register for nothing, so this one need repay only a share. */
    double price = sw_saving_cost(l->scan.problem, reg, &l->scan.used) / 2, gain = 0;
    for (uint32_t u = l->use; u < l->interval->use_count && u < l->use + MAX_RANGES && gain < price;
         u++)
        gain += sw_use_cost(l->scan.problem, l->value, l->interval->uses[u]);
    return gain >= price || l->interval->use_count > l->use + MAX_RANGES;
}

/* By unit: the first point of the current interval at which a real register or a clobber takes it.
 */
static void find_blocked_from(const linear *l, sw_point *blocked_from)
{
    const sw_liveness *liveness = l->scan.liveness;
    sw_units open = sw_class_of(l->scan.function, l->value)->units;
    for (uint32_t unit = 0; unit < l->scan.target->unit_count; unit++)
        blocked_from[unit] = l->end;
    for (const sw_range *range = l->ranges;; range++) {
        sw_range part = clipped(l, range);
        for (const sw_fixed_step *step = &liveness->steps[liveness->step_at[part.from]];
             step->from < part.to; step++) {
            const sw_units *taken = part.fresh && part.from % 2 && step->from <= part.from
                                        ? &step->held
                                        : &step->blocked;
            if (!sw_units_meet(taken, &open))
                continue;
            sw_units lost = open;
            sw_units_keep(&lost, taken);
            sw_units_remove(&open, taken);
            for (uint32_t unit = 0; (unit = sw_next_bit(lost.words, SW_MAX_UNITS, unit)) != SW_NONE;
                 unit++)
                blocked_from[unit] = SW_MAX(step->from, part.from);
        }
        if (range->to >= l->end)
            return;
    }
}

static sw_point soonest(const linear *l, sw_reg reg, const sw_point *by_unit)
{
    const sw_register *info = &l->scan.target->registers.items[reg];
    sw_point point = by_unit[info->unit[0]];
    for (uint32_t lane = 1; lane < info->lane_count; lane++)
        point = SW_MIN(point, by_unit[info->unit[lane]]);
    return point;
}

/* The end of the current interval's next use: a register that is lost before that is no good. */
static sw_point needed_until(const linear *l)
{
    if (l->use == l->interval->use_count)
        return l->end;
    sw_use use = l->interval->uses[l->use];
    bool whole_use =
        use.tied || use.early || !use.reads || l->now == sw_write_point(use.instruction);
    return SW_MIN(l->end, sw_write_point(use.instruction) + whole_use);
}

/* Assigns a register that is lost at `until`, splitting before that instruction if it can. */
static void assign_until(linear *l, sw_reg reg, sw_point until, const char *why)
{
    sw_point needed = needed_until(l), to = until;
    if (until < l->end && (until & ~1U) >= needed)
        to = sw_split_position(positions_of(l), needed - 1, until & ~1U);
    assign(l, reg, to, "until", why);
}

/* Infinite for a value that must be in its register at the present point. */
static double worth_of(linear *l, sw_value value)
{
    const sw_interval *interval = &l->scan.liveness->intervals[value];
    uint32_t u = sw_use_after(interval, l->now / 2);
    if (u < interval->use_count && sw_use_start(interval->uses[u]) <= l->now &&
        l->now < sw_use_end(interval->uses[u]))
        return INFINITY;
    return sw_register_worth(positions_of(l), value, l->now);
}

static void send_to_memory(linear *l, sw_value value, sw_point from, double worth, const char *why)
{
    sw_point back = sw_reload_position(positions_of(l), value, l->now);
    if (l->placed[value] != SW_NONE) {
        sw_placement *last = &l->scan.answer->placements.items[l->placed[value]];
        if (last->to == from && last->from < from)
            from = last->to = sw_spill_position(positions_of(l), last, back);
    }
    sw_decision decision = sw_scanned(l->now, sw_placed(value, SW_NONE, from, back));
    decision.other = value == l->value ? SW_NONE : l->value;
    SW_DECIDE(l->scan.problem, decision,
              "%s: a register is worth only %.3g to it (reload cost x frequency / distance to the "
              "next use)",
              why, worth);
    SW_LIST(l->scan.problem, value, "in memory");
    resume_at(l, value, back);
}

/* An active piece ends now, or above the loops that have not used it; an inactive one at its hole.
 */
static void evict(linear *l, piece *p)
{
    const sw_interval *interval = &l->scan.liveness->intervals[p->value];
    sw_value value = p->value;
    bool active = p->active;
    uint32_t u = sw_use_after(interval, l->now / 2 + l->now % 2);
    sw_point used = SW_MAX(p->from, u > 0 ? sw_use_end(interval->uses[u - 1]) - 1 : 0);
    sw_point to = p->to = active ? sw_split_position(positions_of(l), used, l->now) : l->now;
    retire(l, p);
    if (active) {
        send_to_memory(l, value, to, worth_of(l, value), "evicted");
        return;
    }
    SW_DECIDE(l->scan.problem, sw_scanned(l->now, sw_step("split", value)),
              "it loses its register during a hole, and will ask again when the hole ends");
    SW_LIST(l->scan.problem, value, NULL);
    resume_at(l, value, l->now);
}

/* By unit: what it is worth to the pieces that hold it during the current interval. */
static void find_worth(linear *l, double *held)
{
    const sw_units *class_units = &sw_class_of(l->scan.function, l->value)->units;
    for (uint32_t unit = 0; unit < l->scan.target->unit_count; unit++)
        held[unit] = 0;
    for (uint32_t i = 0; i < l->pieces.count; i++) {
        const piece *p = &l->pieces.items[i];
        const sw_register *reg = &l->scan.target->registers.items[p->reg];
        double worth = clash_of(l, p) != SW_NONE && sw_units_meet(&reg->units, class_units)
                           ? worth_of(l, p->value)
                           : 0;
        for (uint32_t lane = 0; lane < reg->lane_count; lane++)
            held[reg->unit[lane]] += worth;
    }
}

/* Takes the register that is worth least to its holders, if that is less than `limit` and nothing
 * fixed takes it before `until`. */
static bool try_eviction(linear *l, const sw_point *blocked_from, sw_point until, double limit)
{
    double held[SW_MAX_UNITS], least = limit;
    find_worth(l, held);
    sw_regs choices = sw_choices(l->scan.problem, l->value);
    sw_reg best = SW_NONE;
    for (uint32_t c = 0; c < choices.count; c++) {
        const sw_register *reg = &l->scan.target->registers.items[choices.items[c]];
        double worth = 0;
        for (uint32_t lane = 0; lane < reg->lane_count; lane++)
            worth += held[reg->unit[lane]];
        if (worth < least && soonest(l, choices.items[c], blocked_from) >= until &&
            (isinf(limit) || !sw_units_meet(&reg->units, &l->scan.unsaved))) {
            best = choices.items[c];
            least = worth;
        }
    }
    if (best == SW_NONE)
        return false;
    for (uint32_t i = l->pieces.count; i-- > 0;)
        if (clash_of(l, &l->pieces.items[i]) != SW_NONE &&
            sw_registers_overlap(l->scan.target, l->pieces.items[i].reg, best))
            evict(l, &l->pieces.items[i]);
    assign_until(l, best, soonest(l, best, blocked_from), "its holders were worth least");
    return true;
}

static bool try_free_for_a_while(linear *l, const sw_point *blocked_from, const sw_units *shunned)
{
    sw_point free_until[SW_MAX_UNITS];
    for (uint32_t unit = 0; unit < l->scan.target->unit_count; unit++)
        free_until[unit] = blocked_from[unit];
    for (uint32_t i = 0; i < l->pieces.count; i++) {
        const sw_register *reg = &l->scan.target->registers.items[l->pieces.items[i].reg];
        for (uint32_t lane = 0; lane < reg->lane_count; lane++)
            free_until[reg->unit[lane]] =
                SW_MIN(free_until[reg->unit[lane]], clash_of(l, &l->pieces.items[i]));
    }
    sw_regs choices = sw_choices(l->scan.problem, l->value);
    sw_point longest = 0;
    for (uint32_t c = 0; c < choices.count; c++)
        if (!sw_units_meet(sw_units_of(l->scan.target, choices.items[c]), shunned))
            longest = SW_MAX(longest, soonest(l, choices.items[c], free_until));
    if (longest < needed_until(l))
        return false;
    /* A register for good is better, if its holders would be evicted at the split anyway. */
    if (longest < l->end &&
        try_eviction(l, blocked_from, l->end,
                     sw_register_worth(positions_of(l), l->value, longest | 1) / 2))
        return true;
    /* Any register that reaches the same use will do, and a hint may choose among them. */
    sw_point enough = SW_MAX(
        needed_until(l),
        SW_MIN(longest,
               sw_write_point(
                   l->interval->uses[SW_MAX(sw_use_after(l->interval, (longest + 1) / 2), 1) - 1]
                       .instruction)));
    sw_units busy = *shunned;
    for (uint32_t unit = 0; unit < l->scan.target->unit_count; unit++)
        if (free_until[unit] < enough)
            sw_set_bit(busy.words, unit);
    const char *why;
    sw_reg reg = sw_pick_register(&l->scan, l->value, l->use, &busy, &why);
    assign_until(l, reg, soonest(l, reg, free_until), why);
    return true;
}

static void allocate_interval(linear *l, sw_value value, sw_point now)
{
    sw_units busy = begin_interval(l, value, now), taken = update_pieces(l), shunned = {{0}};
    sw_units_add(&busy, &taken);
    const char *why;
    sw_reg reg = sw_pick_register(&l->scan, value, l->use, &busy, &why);
    if (reg != SW_NONE && repays_save(l, reg)) {
        assign(l, reg, l->end, "up to", why);
        return;
    }
    if (reg != SW_NONE)
        shunned = l->scan.unsaved;
    sw_point blocked_from[SW_MAX_UNITS];
    find_blocked_from(l, blocked_from);
    if (try_free_for_a_while(l, blocked_from, &shunned))
        return;
    /* If it is an operand here and even this fails, the rewriter will move the other operands. */
    double worth = worth_of(l, value);
    if (!try_eviction(l, blocked_from, needed_until(l), worth))
        send_to_memory(l, value, now, worth, "no register can be had for less");
}

/* Values in the order in which their lives start; those that never live come last. */
static sw_groups order_by_start(const sw_scan *scan)
{
    uint32_t count = scan->function->values.count, never = 2 * scan->function->instructions.count;
    sw_point *starts = SW_NEW_RAW(scan->problem->arena, sw_point, count);
    for (sw_value value = 0; value < count; value++) {
        const sw_interval *interval = &scan->liveness->intervals[value];
        starts[value] = interval->range_count ? interval->ranges[0].from : never;
    }
    return sw_group_by(scan->problem->arena, starts, sizeof *starts, count, never + 1);
}

static bool allocate(const sw_problem *problem, sw_answer *answer)
{
    linear l = {.scan = sw_start_scan(problem, answer),
                .placed = sw_alloc_none(problem->arena, problem->function->values.count),
                .resumes = sw_alloc_none(problem->arena, problem->function->values.count)};
    sw_groups order = order_by_start(&l.scan);
    uint32_t next = 0, count = order.first[2 * problem->function->instructions.count];
    while (next < count || l.unhandled.count > 0) {
        sw_point start =
            next < count ? l.scan.liveness->intervals[order.items[next]].ranges[0].from : SW_NONE;
        if (l.unhandled.count == 0 || start < l.unhandled.items[0].key) {
            allocate_interval(&l, order.items[next++], start);
            continue;
        }
        sw_heap_entry rest = sw_heap_pop(&l.unhandled);
        if (l.resumes[rest.item] == (sw_point)rest.key) {
            l.resumes[rest.item] = SW_NONE;
            allocate_interval(&l, rest.item, (sw_point)rest.key);
        }
    }
    while (l.pieces.count > 0)
        retire(&l, &l.pieces.items[0]);
    return true;
}

const sw_allocator sw_allocator_linear = {
    SW_PLUGIN_VERSION, "linear", "linear scan with holes and splitting (Wimmer and Moessenboeck)",
    NULL, allocate};
