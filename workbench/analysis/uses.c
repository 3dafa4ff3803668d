/* Gathering the operands of each value into its list of uses. */
#include "analyses.h"

static void add_operand(sw_use *use, const sw_operand *operand, sw_usage *usage,
                        sw_lanes ended_before)
{
    usage->partial |= operand->sub != 0;
    if (sw_reads(operand)) {
        use->read |= operand->lanes;
        usage->global |= (operand->lanes & ~ended_before) != 0;
    }
    if (operand->role & SW_WRITE) {
        use->written |= operand->lanes;
        use->ended |= operand->undef ? UINT16_MAX : operand->lanes;
        if (operand->role != SW_WRITE) {
            use->tied |= sw_reads(operand);
            use->early |= (operand->role & SW_EARLY) != 0;
        }
    }
}

static sw_interval *make_room(sw_arena *arena, const sw_function *function, sw_usage *usage)
{
    uint32_t *counts = SW_NEW(arena, uint32_t, function->values.count), total = 0;
    const sw_operand *operands = function->operands.items;
    for (uint32_t k = function->operands.count; k-- > 0;) {
        if (!operands[k].fixed) {
            counts[operands[k].id]++;
            total++;
        }
    }
    sw_interval *intervals = SW_NEW_RAW(arena, sw_interval, function->values.count);
    const sw_use *room = SW_NEW_RAW(arena, sw_use, total);
    for (sw_value value = 0; value < function->values.count; room += counts[value++]) {
        intervals[value] = (sw_interval){.uses = room, .recompute = SW_NONE};
        usage[value] = (sw_usage){.block = SW_NONE};
    }
    return intervals;
}

sw_interval *sw_collect_uses(sw_arena *arena, const sw_function *function, sw_usage *usage)
{
    sw_interval *intervals = make_room(arena, function, usage);
    for (uint32_t i = 0, count = function->instructions.count; i < count; i++) {
        const sw_instruction instruction = function->instructions.items[i];
        const sw_operand *operand = function->operands.items + instruction.first_operand;
        for (const sw_operand *end = operand + instruction.operand_count; operand < end;
             operand++) {
            if (operand->fixed || (operand->undef && operand->role == SW_READ))
                continue;
            sw_interval *interval = &intervals[operand->id];
            sw_usage *seen = &usage[operand->id];
            sw_use *next = (sw_use *)interval->uses + interval->use_count;
            if (seen->block != instruction.block) {
                seen->block = instruction.block;
                seen->ended = 0;
            } else if (next[-1].instruction == i) {
                add_operand(next - 1, operand, seen, seen->ended);
                continue;
            } else {
                seen->ended |= next[-1].ended;
            }
            *next = (sw_use){.instruction = i};
            interval->use_count++;
            add_operand(next, operand, seen, seen->ended);
        }
    }
    return intervals;
}
