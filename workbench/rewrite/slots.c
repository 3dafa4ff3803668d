/* Spill slots.
 *
 * Two values that are both in memory where one is copied to the other join a *family* with one
 * slot, if they are never live together, and the copy disappears. Then a linear scan over the
 * families' lifetimes hands a slot on to another family of the same shape.
 */
#include "rewriter.h"

enum { MAX_FAMILY = 16 }; /* joining compares every pair of members */

static bool same_shape(const sw_class *a, const sw_class *b)
{
    return a->size == b->size && a->lane_count == b->lane_count;
}

/* Whether a copy moves a whole value from memory to memory. */
static bool is_spilled_copy(const sw_rewriter *r, uint32_t i)
{
    const sw_operand *ends = sw_operands_of(r->function, i);
    for (uint32_t k = 0; k < 2; k++)
        if (ends[k].fixed || ends[k].sub || r->home[ends[k].id] != SW_NONE ||
            sw_is_recomputed(r, ends[k].id) || sw_stay_at(r, ends[k].id, sw_write_point(i) - k))
            return false;
    const sw_class *to = sw_class_of(r->function, ends[0].id),
                   *from = sw_class_of(r->function, ends[1].id);
    return same_shape(to, from) && sw_units_meet(&to->units, &from->units) &&
           !sw_is_frozen(r->function, i) &&
           !(r->function->instructions.items[i].traits & SW_LEAVES) &&
           !sw_is_frozen(r->function, SW_MIN(i + 1, r->function->instructions.count - 1));
}

/* `next` links the members of each family, from its leader on. */
static bool join_families(sw_rewriter *r, uint32_t *next, sw_value a, sw_value b)
{
    a = sw_find_leader(r->family, a);
    b = sw_find_leader(r->family, b);
    uint32_t pairs = 0, last = a;
    for (sw_value x = a; x != SW_NONE && a != b; last = x, x = next[x])
        for (sw_value y = b; y != SW_NONE; y = next[y])
            if (++pairs > MAX_FAMILY ||
                sw_intervals_overlap(&r->liveness->intervals[x], &r->liveness->intervals[y]))
                return false;
    if (a != b) {
        r->family[b] = a;
        next[last] = b;
    }
    return true;
}

void sw_join_spilled_copies(sw_rewriter *r)
{
    const sw_function *function = r->function;
    uint32_t *next = NULL;
    for (uint32_t c = 0; c < r->census->copies.count && r->shares_slots; c++) {
        uint32_t i = r->census->copies.items[c];
        if (r->allocation->dropped[i] || !is_spilled_copy(r, i))
            continue;
        if (!next) {
            r->family = sw_alloc_none(r->arena, function->values.count);
            next = sw_alloc_none(r->arena, function->values.count);
        }
        const sw_operand *ends = sw_operands_of(function, i);
        r->allocation->dropped[i] = join_families(r, next, ends[0].id, ends[1].id);
    }
}

typedef struct lifetime {
    sw_point from, to;
    sw_value leader;
} lifetime;

/* The slots of one shape, each under the point from which it is free. */
typedef struct pool {
    const sw_class *shape;
    sw_heap slots;
} pool;

typedef SW_ARRAY(pool) pool_array;

static uint32_t take_slot(sw_rewriter *r, pool_array *pools, const lifetime *life)
{
    const sw_class *cls = sw_class_of(r->function, life->leader);
    uint32_t p = 0, slot = r->allocation->slots.count;
    while (p < pools->count && !same_shape(pools->items[p].shape, cls))
        p++;
    if (p == pools->count)
        SW_PUSH(r->arena, *pools, (pool){.shape = cls});
    sw_heap *slots = &pools->items[p].slots;
    if (r->shares_slots && slots->count > 0 && slots->items[0].key <= life->from)
        slot = sw_heap_pop(slots).item;
    else
        SW_PUSH(r->arena, r->allocation->slots, (sw_slot){cls->size, cls->lane_count});
    sw_heap_push(r->arena, slots, life->to, slot);
    return slot;
}

static sw_value leader_of(const sw_rewriter *r, sw_value value)
{
    return r->family ? sw_find_leader(r->family, value) : value;
}

void sw_assign_slots(sw_rewriter *r)
{
    uint32_t value_count = r->function->values.count;
    uint32_t *life_of = sw_alloc_none(r->arena, value_count);
    SW_ARRAY(lifetime) lives = {0};
    for (uint32_t t = 0; t < r->transfers.count; t++) {
        const sw_transfer *transfer = &r->transfers.items[t];
        sw_value leader = leader_of(r, transfer->value);
        if ((transfer->from == SW_NONE || transfer->to == SW_NONE) && life_of[leader] == SW_NONE &&
            !sw_is_recomputed(r, leader) && !(r->shelters && r->shelters[leader].found)) {
            life_of[leader] = lives.count;
            SW_PUSH(r->arena, lives, (lifetime){SW_NONE, 0, leader});
        }
    }
    for (sw_value value = 0; value < value_count; value++) {
        const sw_interval *interval = &r->liveness->intervals[value];
        uint32_t l = life_of[value] = life_of[leader_of(r, value)];
        if (l < lives.count) {
            lives.items[l].from = SW_MIN(lives.items[l].from, interval->ranges[0].from);
            lives.items[l].to =
                SW_MAX(lives.items[l].to, interval->ranges[interval->range_count - 1].to);
        }
    }
    sw_heap order = {0};
    for (uint32_t l = 0; l < lives.count; l++)
        sw_heap_push(r->arena, &order, lives.items[l].from, l);
    pool_array pools = {0};
    uint32_t *slot_of_life = SW_NEW(r->arena, uint32_t, lives.count);
    while (order.count > 0) {
        uint32_t l = sw_heap_pop(&order).item;
        slot_of_life[l] = take_slot(r, &pools, &lives.items[l]);
    }
    r->slot = life_of;
    for (sw_value value = 0; value < value_count; value++)
        if (life_of[value] != SW_NONE)
            r->slot[value] = slot_of_life[life_of[value]];
}
