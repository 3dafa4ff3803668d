/* The simplest linear scan, for the course to improve: first come, first served.
 *
 *     pkg-config --cflags --libs spillway | xargs cc -shared -fPIC scan.c -o scan.so
 *     spillway explain corpora/lessons/squares.tac --regs 4 -a ./scan.so --state
 */
#include <spillway/allocator.h>
#include <spillway/containers.h>

typedef SW_ARRAY(sw_placement) active_list;

static void expire(const sw_problem *problem, active_list *active, sw_point now)
{
    uint32_t kept = 0;
    for (uint32_t i = 0; i < active->count; i++) {
        sw_placement held = active->items[i];
        if (held.to > now) {
            active->items[kept++] = held;
            continue;
        }
        SW_DECIDE(problem, sw_step("expire", held.value), "its life is over");
        SW_LIST(problem, held.value, NULL);
    }
    active->count = kept;
}

/* The first register that is free for a value's whole life, or SW_NONE. */
static sw_reg choose(const sw_problem *problem, const active_list *active, sw_value value)
{
    sw_units taken = sw_blocked_units(problem, value);
    for (uint32_t i = 0; i < active->count; i++)
        sw_units_add(&taken, sw_units_of(problem->target, active->items[i].reg));
    sw_regs choices = sw_choices(problem, value);
    for (uint32_t i = 0; i < choices.count; i++)
        if (!sw_units_meet(&taken, sw_units_of(problem->target, choices.items[i])))
            return choices.items[i];
    return SW_NONE;
}

static bool allocate(const sw_problem *problem, sw_answer *answer)
{
    sw_heap waiting = {0};
    for (sw_value value = 0; value < problem->function->values.count; value++) {
        const sw_interval *life = sw_interval_of(problem, value);
        if (life->range_count > 0)
            sw_heap_push(problem->arena, &waiting, life->ranges[0].from, value);
    }

    active_list active = {0};
    while (waiting.count > 0) {
        sw_value value = sw_heap_pop(&waiting).item;
        const sw_interval *life = sw_interval_of(problem, value);
        sw_point from = life->ranges[0].from, to = life->ranges[life->range_count - 1].to;
        expire(problem, &active, from);

        sw_reg reg = choose(problem, &active, value);
        SW_DECIDE(problem, sw_placed(value, reg, from, to), "%s; memory would cost it %g",
                  reg == SW_NONE ? "it came too late" : "this is the first free register",
                  sw_spill_cost(problem, value));
        SW_LIST(problem, value, reg == SW_NONE ? "spilled" : "active");
        if (reg != SW_NONE) {
            sw_assign(answer, value, reg);
            SW_PUSH(problem->arena, active, (sw_placement){value, reg, from, to});
        }
    }
    return true;
}

const sw_allocator sw_plugin = {.version = SW_PLUGIN_VERSION,
                                .name = "scan",
                                .summary = "first come, first served",
                                .allocate = allocate};
