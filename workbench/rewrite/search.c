/* Fitting operands into registers by backtracking search.
 *
 * Wide and choosy tenants go first, and each tries its cheapest register first, so the first
 * descent nearly always succeeds. Tenants that the allocator placed move only if nothing else
 * works. After a dead end, counting the units that are left prunes what cannot succeed.
 */
#include "search.h"

#include <math.h>

enum { MAX_STEPS = 20000 }; /* no instruction of a real machine has needed a hundred */

/* Prices of a choice, each outweighing all those below it. */
#define DISPLACING 1e12
#define SAVING 1e10
#define AT_HOME (-4e14)
#define STILL_THERE (-2e10)
#define SAME_AS_COPY (-1e9) /* below these comes the point at which the register was last busy */

static sw_regs choices_of(const sw_search *search, const sw_tenant *tenant)
{
    return sw_choices(search->rewriter->problem, tenant->value);
}

static const sw_target *target_of(const sw_search *search)
{
    return search->rewriter->function->target;
}

/* Whether a tenant in `reg` makes its copy empty. */
static bool empties_copy(const sw_search *search, const sw_tenant *tenant, sw_reg reg)
{
    if (!tenant->end)
        return false;
    sw_reg other = tenant->partner ? tenant->partner->reg : tenant->other_end->id;
    return other != SW_NONE &&
           sw_sub_register(target_of(search), reg, tenant->end->sub) ==
               sw_sub_register(target_of(search), other, tenant->other_end->sub);
}

/* The result of an empty copy may sit on top of its source, since they are the same bits. */
static bool rides_on_source(const sw_search *search, const sw_tenant *tenant, sw_reg reg)
{
    return tenant->end && tenant->end->role == SW_WRITE && tenant->end->sub == 0 &&
           tenant->from % 2 == 1 && empties_copy(search, tenant, reg);
}

static bool is_in_the_way(const sw_search *search, const sw_tenant *tenant, sw_reg reg,
                          const sw_units *units, const sw_bystander *bystander)
{
    sw_value value = bystander->stay->value;
    return (tenant->times & bystander->times) && sw_units_meet(units, &bystander->units) &&
           value != tenant->value &&
           !(tenant->partner && tenant->partner->value == value &&
             tenant->partner->reg == bystander->stay->reg && rides_on_source(search, tenant, reg));
}

bool sw_displaces(const sw_search *search, const sw_tenant *tenant, const sw_bystander *bystander)
{
    return tenant->reg != tenant->home &&
           is_in_the_way(search, tenant, tenant->reg, &tenant->units, bystander);
}

static double displacement(const sw_search *search, const sw_tenant *tenant, sw_reg reg,
                           const sw_units *units)
{
    double price = 0;
    for (uint32_t b = 0; b < search->bystanders.count; b++) {
        const sw_bystander *bystander = &search->bystanders.items[b];
        if (is_in_the_way(search, tenant, reg, units, bystander))
            price += sw_is_recomputed(search->rewriter, bystander->stay->value) ? DISPLACING
                                                                                : 2 * DISPLACING;
    }
    return price;
}

/* The units of the tenants that have a register at some of these times. */
static sw_units taken_at(const sw_search *search, sw_times times)
{
    sw_units taken = {{0}};
    for (uint32_t t = 0; t < search->tenants.count; t++)
        if (search->tenants.items[t].reg != SW_NONE && (search->tenants.items[t].times & times))
            sw_units_add(&taken, &search->tenants.items[t].units);
    return taken;
}

typedef struct choice {
    double price;
    uint32_t index; /* among the tenant's choices */
} choice;

static bool is_better(choice a, choice b)
{
    return a.price < b.price || (a.price == b.price && a.index < b.index);
}

/* Preferring the register that has been idle longest keeps recent values there to be reused. */
static double price_alone(const sw_search *search, const sw_tenant *tenant, sw_reg reg,
                          const sw_units *units)
{
    return (reg == tenant->home ? AT_HOME : 0) + (reg == tenant->cached ? STILL_THERE : 0) +
           (empties_copy(search, tenant, reg) ? SAME_AS_COPY : 0) +
           (sw_units_meet(units, &search->rewriter->unsaved) ? SAVING : 0) +
           search->busy_until[target_of(search)->registers.items[reg].unit[0]];
}

/* The best choice that is worse than `after`; its price is infinite if there is none. */
static choice next_choice(const sw_search *search, const sw_tenant *tenant, choice after)
{
    sw_units taken = taken_at(search, tenant->times), crowded = {{0}};
    for (uint32_t b = 0; b < search->bystanders.count; b++)
        if (search->bystanders.items[b].times & tenant->times)
            sw_units_add(&crowded, &search->bystanders.items[b].units);
    sw_regs regs = choices_of(search, tenant);
    choice best = {INFINITY, SW_NONE};
    for (uint32_t i = 0; i < regs.count; i++) {
        sw_reg reg = regs.items[i];
        sw_units units = sw_lane_units(target_of(search), reg, tenant->lanes);
        if (sw_units_meet(&units, &taken) ||
            (sw_units_meet(&units, &tenant->blocked) && !rides_on_source(search, tenant, reg)))
            continue;
        choice next = {price_alone(search, tenant, reg, &units), i};
        if (sw_units_meet(&units, &crowded)) {
            /* Only a copy's source and the value's own stays are crowded and yet displace nothing.
             */
            if (best.price < DISPLACING / 2 && next.price >= 0 &&
                !sw_stay_at(search->rewriter, tenant->value, tenant->from))
                continue;
            next.price += displacement(search, tenant, reg, &units);
        }
        if (is_better(after, next) && is_better(next, best))
            best = next;
    }
    return best;
}

/* The units that a tenant could still get. */
static sw_units room_for(const sw_search *search, const sw_tenant *tenant)
{
    sw_units taken = taken_at(search, tenant->times), room = {{0}};
    sw_regs regs = choices_of(search, tenant);
    for (uint32_t i = 0; i < regs.count; i++) {
        sw_units units = sw_lane_units(target_of(search), regs.items[i], tenant->lanes);
        if (!sw_units_meet(&units, &taken) &&
            (!sw_units_meet(&units, &tenant->blocked) || tenant->end))
            sw_units_add(&room, &units);
    }
    return room;
}

typedef struct shortage {
    const sw_tenant *tenant;    /* NULL if there is none */
    uint32_t wanted, available; /* units */
} shortage;

/* Looks for tenants, from `depth` on, that want more units at one time than they have between them.
 */
static shortage find_shortage(const sw_search *search, uint32_t depth, sw_units *rooms)
{
    sw_tenant *const *order = search->order.items;
    for (uint32_t t = depth; t < search->order.count; t++)
        rooms[t] = room_for(search, order[t]);
    for (uint32_t t = depth; t < search->order.count; t++) {
        for (sw_times rest = order[t]->times; rest; rest &= rest - 1) {
            shortage found = {order[t], 0, sw_units_count(&rooms[t])};
            for (uint32_t other = depth; other < search->order.count; other++)
                if ((order[other]->times & rest & -rest) &&
                    sw_units_within(&rooms[other], &rooms[t]) &&
                    (other == t || sw_units_count(&rooms[other]) > 0))
                    found.wanted += (uint32_t)__builtin_popcount(order[other]->lanes);
            if (found.wanted > found.available)
                return found;
        }
    }
    return (shortage){0};
}

static void settle(const sw_search *search, sw_tenant *tenant, sw_reg reg)
{
    tenant->reg = reg;
    if (reg != SW_NONE)
        tenant->units = sw_lane_units(target_of(search), reg, tenant->lanes);
}

/* Without `rooms`, the space that counting needs, it gives up at the first dead end. */
static bool descend(sw_search *search, uint32_t depth, sw_units *rooms)
{
    if (depth == search->order.count)
        return true;
    if (rooms && find_shortage(search, depth, rooms).tenant)
        return false;
    sw_tenant *tenant = search->order.items[depth];
    for (choice tried = {-INFINITY, 0}; search->steps_left > 0;) {
        search->steps_left--;
        tried = next_choice(search, tenant, tried);
        if (tried.index == SW_NONE) {
            search->rewriter->lacking = search->rewriter->function->values.items[tenant->value].cls;
            break;
        }
        settle(search, tenant, choices_of(search, tenant).items[tried.index]);
        if (descend(search, depth + 1, rooms))
            return true;
        settle(search, tenant, SW_NONE);
        if (!rooms)
            break;
    }
    return false;
}

static bool goes_before(const sw_search *search, const sw_tenant *a, const sw_tenant *b)
{
    int wider = __builtin_popcount(a->lanes) - __builtin_popcount(b->lanes);
    if (wider != 0)
        return wider > 0;
    if (choices_of(search, a).count != choices_of(search, b).count)
        return choices_of(search, a).count < choices_of(search, b).count;
    if ((a->cached == SW_NONE) != (b->cached == SW_NONE))
        return a->cached != SW_NONE;
    return a->times != b->times &&
           (a->times & b->times ? a->times > b->times && !(b->times & ~a->times)
                                : a->times < b->times);
}

static void line_up(sw_search *search, bool keep_homes)
{
    search->order.count = 0;
    search->steps_left = MAX_STEPS;
    for (uint32_t t = 0; t < search->tenants.count; t++) {
        sw_tenant *tenant = &search->tenants.items[t];
        settle(search, tenant, keep_homes ? tenant->home : SW_NONE);
        if (tenant->reg != SW_NONE)
            continue;
        uint32_t at = search->order.count;
        SW_PUSH(search->rewriter->arena, search->order, tenant);
        for (; at > 0 && goes_before(search, tenant, search->order.items[at - 1]); at--)
            search->order.items[at] = search->order.items[at - 1];
        search->order.items[at] = tenant;
    }
}

static bool explain_failure(sw_search *search, sw_units *rooms)
{
    sw_rewriter *r = search->rewriter;
    shortage found = find_shortage(search, 0, rooms);
    if (found.tenant)
        r->lacking = r->function->values.items[found.tenant->value].cls;
    const sw_class *cls = &target_of(search)->classes.items[r->lacking];
    if (!found.tenant)
        return sw_fail(r->error, "%s its operands into the usable registers of class %s",
                       search->steps_left ? "there is no way to fit"
                                          : "a long search found no way to fit",
                       cls->name);
    return sw_fail(
        r->error,
        "its operands need %g registers of class %s at once, and only %g can be used there",
        (double)found.wanted / cls->lane_count, cls->name,
        (double)found.available / cls->lane_count);
}

bool sw_search_registers(sw_search *search)
{
    line_up(search, true);
    if (descend(search, 0, NULL))
        return true;
    sw_units *rooms = SW_NEW(search->rewriter->arena, sw_units, search->tenants.count);
    if (descend(search, 0, rooms))
        return true;
    line_up(search, false);
    return descend(search, 0, rooms) || explain_failure(search, rooms);
}
