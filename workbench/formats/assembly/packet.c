/* Packets. Their instructions run at once, and ours one after another with the branches last:
 * that is the same thing unless one reads what another writes. */
#include "reader.h"

static bool terms_overlap(const sw_reader *reader, const sw_term *a, const sw_term *b)
{
    if (a->fixed || b->fixed)
        return a->fixed && b->fixed && sw_registers_overlap(reader->target, a->id, b->id);
    return a->id == b->id && (!a->sub || !b->sub || a->sub == b->sub);
}

/* The first term of a statement that has one of the roles and overlaps `other`; or NULL. */
static const sw_term *find_term(const sw_reader *reader, const sw_statement *statement,
                                uint32_t roles, const sw_term *other)
{
    const sw_form *form = sw_form_of(reader, statement);
    const sw_term *term = statement->readings.items[0].terms.items;
    for (uint32_t k = 0; term && k < form->field_count - form->hidden_count; k++) {
        if ((form->fields[k].role & roles) && terms_overlap(reader, term, other))
            return term;
        term += form->fields[k].role != 0;
    }
    return NULL;
}

static bool keeps_meaning(const sw_reader *reader, uint32_t reading, uint32_t writing)
{
    const sw_statement *statement = &reader->statements.items[reading];
    const sw_terms *terms = &statement->readings.items[0].terms;
    for (const sw_term *term = terms->items; term && term < terms->items + terms->count; term++) {
        /* Two instructions may write one register, under opposite predicates. */
        bool only_read = find_term(reader, statement, SW_WRITE, term) != term;
        if (only_read && term->forwarded != (writing < reading) &&
            find_term(reader, &reader->statements.items[writing], SW_WRITE, term))
            return sw_fail_here(reader, term->at,
                                "this reads the %s %s, but a packet is taken in the order written, "
                                "branches last; reorder it, or use another value",
                                term->forwarded ? "new" : "old", sw_term_name(reader, term).text);
    }
    return true;
}

bool sw_close_packet(sw_reader *reader, sw_position at)
{
    enum { LARGEST_PACKET = 16 };
    uint32_t first = reader->packet, end = reader->statements.count;
    if (first == SW_NONE || end - first > LARGEST_PACKET)
        return sw_fail_here(reader, at,
                            first == SW_NONE ? "no packet is open" : "too long a packet");
    reader->packet = SW_NONE;
    if (first == end)
        return true;
    const sw_statement *typed =
        sw_copy(reader->arena, reader->statements.items + first, end - first, sizeof *typed);
    uint32_t next = first;
    for (int late = 0; late < 2; late++)
        for (uint32_t i = 0; i < end - first; i++)
            if (!!(sw_form_of(reader, &typed[i])->traits & (SW_BRANCH | SW_CALL)) == late)
                reader->statements.items[next++] = typed[i];
    for (uint32_t i = first; i < end; i++) {
        for (uint32_t other = first; other < end; other++)
            if (other != i && !keeps_meaning(reader, i, other))
                return false;
        sw_place_statement(reader, i);
    }
    return true;
}
