/* The rewriter's driver, and the registers of the operands. See rewriter.h for the phases. */
#include "rewriter.h"

const sw_option sw_rewrite_options[] = {
    {"recompute", "on", "on|off", "recompute a constant instead of storing and reloading it"},
    {"reuse", "on", "on|off", "skip a reload while the value's last register is untouched"},
    {"stores", "cut", "cut|definition|eviction",
     "store at the cheapest cut, after each definition, or at each eviction"},
    {"slots", "shared", "shared|own", "whether values that are never live together share a slot"},
    {0},
};

static const sw_use *use_at(const sw_rewriter *r, sw_value value, uint32_t instruction)
{
    const sw_interval *interval = &r->liveness->intervals[value];
    return &interval->uses[sw_use_after(interval, instruction)];
}

/* Copies of nothing, and copies to a value that nobody reads, need no registers. */
static void drop_idle_copies(sw_rewriter *r)
{
    for (uint32_t i = 0; i < r->function->instructions.count; i++) {
        const sw_operand *ends = sw_operands_of(r->function, i);
        if (r->function->instructions.items[i].traits & SW_COPY)
            r->allocation->dropped[i] =
                ends[1].undef || (!ends[0].fixed && !use_at(r, ends[0].id, i)->live_after);
    }
}

/* A recomputable definition is idle if its value leaves the register before anything reads it. */
static void drop_idle_definition(sw_rewriter *r, sw_value value)
{
    const sw_interval *interval = &r->liveness->intervals[value];
    uint32_t i = interval->recompute, next = sw_use_after(interval, i + 1);
    const sw_block *block = sw_block_of(r->function, i);
    const sw_stay *stay = sw_stay_at(r, value, sw_write_point(i));
    if (!stay || !use_at(r, value, i)->live_after) {
        r->allocation->dropped[i] = true;
        return;
    }
    uint32_t exit =
        block->out_count ? r->function->edges.items[block->first_out].instruction : block->end;
    bool read =
        next < interval->use_count && sw_read_point(interval->uses[next].instruction) < stay->to;
    r->allocation->dropped[i] =
        !read && stay->to <= sw_read_point(exit) && !sw_stay_at(r, value, stay->to);
}

/* What an operand takes of a register: all of it, unless its value is divisible. */
static sw_reg taken_by(const sw_function *function, const sw_operand *operand, sw_reg reg)
{
    bool divided = !operand->fixed && sw_is_divisible(function, operand->id);
    return divided ? sw_sub_register(function->target, reg, operand->sub) : reg;
}

static bool clashes_with_early_write(const sw_rewriter *r, const sw_instruction *instruction,
                                     sw_reg reg)
{
    for (uint32_t k = instruction->first_operand;
         k < instruction->first_operand + instruction->operand_count; k++) {
        const sw_operand *operand = &r->function->operands.items[k];
        if ((operand->role & SW_EARLY) &&
            sw_registers_overlap(r->function->target, reg,
                                 taken_by(r->function, operand, r->allocation->registers[k])))
            return true;
    }
    return false;
}

/* An `undef` read may have any register that no early write has. */
static bool choose_for_undef(sw_rewriter *r, uint32_t i, uint32_t k)
{
    const sw_operand *operand = &r->function->operands.items[k];
    sw_regs choices = sw_choices(r->problem, operand->id);
    for (uint32_t c = 0; c < choices.count; c++) {
        sw_reg part = taken_by(r->function, operand, choices.items[c]);
        if (!clashes_with_early_write(r, &r->function->instructions.items[i], part)) {
            r->allocation->registers[k] = choices.items[c];
            return true;
        }
    }
    r->lacking = sw_class_of(r->function, operand->id)->units;
    return sw_fail(r->error, "%s: no register is left for %s",
                   sw_instruction_name(r->function, i).text,
                   sw_operand_name(r->function, operand).text);
}

static bool set_registers(sw_rewriter *r, uint32_t i, uint32_t *cursors)
{
    const sw_instruction *instruction = &r->function->instructions.items[i];
    const sw_operand *operands = r->function->operands.items;
    uint32_t first = instruction->first_operand, end = first + instruction->operand_count;
    sw_reg *registers = r->allocation->registers;
    bool any_undef = false;
    for (uint32_t k = first; k < end; k++) {
        sw_value value = operands[k].id;
        if (operands[k].fixed)
            continue;
        if (sw_is_idle_read(&operands[k])) {
            any_undef = true;
        } else if ((registers[k] = r->home[value]) == SW_NONE) {
            const sw_stay *stay = sw_advance_stay(r, cursors, value, sw_read_point(i));
            if ((operands[k].role & SW_WRITE) && (!stay || stay->to == sw_write_point(i)))
                stay = &r->stays.items[cursors[value] + (stay != NULL)];
            registers[k] = stay ? stay->reg : SW_NONE;
        }
    }
    for (uint32_t k = first; any_undef && k < end; k++)
        if (registers[k] == SW_NONE && !choose_for_undef(r, i, k))
            return false;
    if (instruction->traits & SW_COPY)
        r->allocation->dropped[i] = sw_operand_register(r->function, r->allocation, first) ==
                                    sw_operand_register(r->function, r->allocation, first + 1);
    return true;
}

static bool set_all_registers(sw_rewriter *r)
{
    for (sw_value value = 0; value < r->function->values.count; value++)
        if (sw_is_recomputed(r, value))
            drop_idle_definition(r, value);
    uint32_t *cursors = sw_new_cursors(r);
    for (uint32_t i = 0; i < r->function->instructions.count; i++)
        if (!r->allocation->dropped[i] && !set_registers(r, i, cursors))
            return false;
    return true;
}

static sw_rewrite_status run_phases(sw_rewriter *r, const sw_answer *answer)
{
    if (!sw_make_stays(r, answer))
        return SW_BAD_PLACEMENT;
    drop_idle_copies(r);
    sw_join_spilled_copies(r);
    if (!sw_fit_operands(r) || !set_all_registers(r))
        return SW_IMPOSSIBLE;
    sw_find_transfers(r);
    if (!sw_place_stores(r))
        return SW_IMPOSSIBLE;
    if (r->transfers.count > 0) {
        sw_assign_slots(r);
        sw_make_edits(r);
    }
    return SW_REWRITTEN;
}

static sw_rewriter new_rewriter(const sw_problem *problem, sw_error *error)
{
    return (sw_rewriter){
        .arena = problem->arena,
        .problem = problem,
        .function = problem->function,
        .liveness = sw_liveness_of(problem),
        .allocation = sw_new_allocation(problem->arena, problem->function),
        .error = error,
        .recomputes = !sw_option_is(problem, "recompute", "off"),
        .reuses = !sw_option_is(problem, "reuse", "off"),
        .shares_slots = !sw_option_is(problem, "slots", "own") && !problem->function->calls_setjmp,
        .stores = sw_option_is(problem, "stores", "definition") ? SW_STORE_AT_DEFINITION
                  : sw_option_is(problem, "stores", "eviction") ? SW_STORE_AT_EVICTION
                                                                : SW_STORE_BY_CUT,
    };
}

sw_rewrite_status sw_rewrite(const sw_problem *problem, const sw_answer *answer,
                             sw_allocation **allocation, sw_error *error)
{
    sw_rewriter r = new_rewriter(problem, error);
    *allocation = r.allocation;
    return run_phases(&r, answer);
}

/* Gives one more register to each bank that has some of these units; returns whether any had one.
 */
static bool grow_banks(const sw_target *target, const sw_units *lacking, const sw_usable *usable,
                       uint32_t *limits)
{
    bool grew = false;
    for (uint32_t b = 0; b < target->banks.count; b++) {
        sw_units units = sw_units_of_all(target, target->banks.items[b].regs);
        if (usable->bank_sizes[b] == limits[b] && sw_units_meet(&units, lacking)) {
            limits[b]++;
            grew = true;
        }
    }
    return grew;
}

/* A function can be allocated at all exactly if it can with every value in memory. */
const sw_usable *sw_limit_registers(sw_arena *arena, const sw_function *function, uint32_t limit,
                                    bool *grown)
{
    const sw_target *target = function->target;
    uint32_t *limits = limit ? SW_NEW(arena, uint32_t, target->banks.count) : NULL;
    for (uint32_t b = 0; limits && b < target->banks.count; b++)
        limits[b] = limit;
    const sw_usable *usable = sw_usable_registers(arena, function, limits);
    sw_arena trial = {0};
    bool grew = false;
    while (limits) {
        sw_error error;
        sw_rewriter r = new_rewriter(sw_new_problem(&trial, function, usable), &error);
        if (run_phases(&r, &(sw_answer){0}) == SW_REWRITTEN ||
            !grow_banks(target, &r.lacking, usable, limits))
            break;
        usable = sw_usable_registers(arena, function, limits);
        grew = true;
        sw_arena_reset(&trial);
    }
    sw_arena_free(&trial);
    if (grown)
        *grown = grew;
    return usable;
}
