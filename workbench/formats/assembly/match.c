/* Matching a statement against the syntax of every form, with backtracking.
 *
 * Spaces matter only between two words. A form's small letters match either case, and the mark of
 * a constant (#) may be left out. When nothing matches, the attempt that got furthest says why.
 */
#include "reader.h"

#include "spelling.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>
#include <strings.h>

enum { MOST_FIELDS = 32 };

typedef struct mismatch {
    const char *reached, *at; /* how far the text made sense; where to point */
    const sw_form *form;
    const char *pattern;   /* what was expected, */
    const sw_field *field; /* if it was a field */
} mismatch;

typedef struct matcher {
    sw_reader *reader;
    const sw_line *line;
    const char *start;
    const sw_form *form;
    sw_term terms[MOST_FIELDS]; /* by field */
    sw_literal literals[MOST_FIELDS];
    mismatch best;
} matcher;

static bool match_rest(matcher *m, const char *pattern, const char *text, uint32_t field);

static bool miss(matcher *m, const char *pattern, const char *at, const char *reached,
                 const sw_field *field)
{
    if (!m->best.form || reached > m->best.reached)
        m->best = (mismatch){reached, at, m->form, pattern, field};
    return false;
}

static bool splits_word(const matcher *m, const char *text)
{
    return text > m->start && sw_is_word_character(text[-1]) && sw_is_word_character(*text);
}

/* Spaces that the form does not have are skipped, unless they would join two words. */
static const char *skip_idle_spaces(const matcher *m, const char *text)
{
    const char *next = sw_skip_spaces(text);
    bool joins = text > m->start && sw_is_word_character(text[-1]) && sw_is_word_character(*next);
    return joins ? text : next;
}

static bool may_name(const matcher *m, sw_class_id id, sw_reg reg)
{
    if (id == SW_NONE)
        return true;
    const sw_class *cls = &m->reader->target->classes.items[id];
    return sw_regs_contain(cls->regs, reg) ||
           (sw_regs_contain(cls->numbering, reg) &&
            sw_units_within(sw_units_of(m->reader->target, reg), &m->reader->convention->reserved));
}

static const char *scan_operand(matcher *m, const char *text, sw_class_id id, sw_term *term)
{
    const char *end = sw_scan_term(m->reader, m->line, text, term);
    sw_regs numbering =
        id == SW_NONE ? (sw_regs){0} : m->reader->target->classes.items[id].numbering;
    int64_t number;
    if (!end && numbering.count > 0 && (end = sw_scan_number(m->reader, text, &number))) {
        if (number < 0 || number >= numbering.count)
            return NULL;
        term->fixed = true;
        term->id = numbering.items[number];
    }
    term->cls = id;
    return end && (!term->fixed || may_name(m, id, term->id)) ? end : NULL;
}

/* A pair that is typed as two operands, as its class spells it: "{lo}, {hi}". */
static const char *scan_halves(matcher *m, const char *text, sw_class_id id, sw_term *term)
{
    const sw_class *cls = id == SW_NONE ? NULL : &m->reader->target->classes.items[id];
    if (!cls || !cls->halves || cls->half == SW_NONE || !strstr(cls->halves, "{lo}") ||
        !strstr(cls->halves, "{hi}"))
        return NULL;
    sw_term low = {0}, high = {0};
    for (const char *pattern = cls->halves; text && *(pattern = sw_skip_spaces(pattern));) {
        bool is_low = strncmp(pattern, "{lo}", 4) == 0;
        text = sw_skip_spaces(text);
        if (is_low || strncmp(pattern, "{hi}", 4) == 0) {
            text = scan_operand(m, text, cls->half, is_low ? &low : &high);
            pattern += 4;
        } else {
            text = *text == *pattern++ ? text + 1 : NULL;
        }
    }
    *term = low;
    term->high = text ? sw_copy(m->reader->arena, &high, 1, sizeof high) : NULL;
    return text;
}

static bool match_operand(matcher *m, const char *rest, const char *text, uint32_t k)
{
    const sw_field *field = &m->form->fields[k];
    const char *end = scan_halves(m, text, field->cls, &m->terms[k]);
    if (end && match_rest(m, rest, end, k + 1))
        return true;
    end = scan_operand(m, text, field->cls, &m->terms[k]);
    return end ? match_rest(m, rest, end, k + 1) : miss(m, rest, text, text, field);
}

static bool match_text(matcher *m, const char *rest, const char *text, const char *end, uint32_t k)
{
    if (!end)
        return miss(m, rest, text, text, &m->form->fields[k]);
    m->literals[k] = (sw_literal){sw_copy_span(m->reader->arena, text, (size_t)(end - text)), 0};
    return match_rest(m, rest, end, k + 1);
}

static bool match_word(matcher *m, const char *rest, const char *text, uint32_t k)
{
    const char *word = m->form->fields[k].rule.words;
    for (size_t length; *word; word += length + (word[length] == '|')) {
        length = strcspn(word, "|");
        if (strncasecmp(text, word, length) == 0 && match_rest(m, rest, text + length, k + 1)) {
            m->literals[k] = (sw_literal){sw_copy_span(m->reader->arena, word, length), 0};
            return true;
        }
    }
    return miss(m, rest, text, text, &m->form->fields[k]);
}

static const char *scan_saved_register(const matcher *m, const char *text)
{
    const sw_convention *convention = m->reader->convention;
    sw_reg reg;
    const char *end = sw_scan_register(m->reader->target, sw_skip_spaces(text), &reg);
    bool allocated = end && sw_regs_contain(convention->callee_saved, reg) &&
                     !sw_units_meet(sw_units_of(m->reader->target, reg), &convention->reserved);
    return allocated ? end : NULL;
}

/* "r4-r7, r9" */
static const char *scan_saved(const matcher *m, const char *text)
{
    const char *end = scan_saved_register(m, text);
    for (const char *next; end && *(next = sw_skip_spaces(end)) && strchr(",-", *next) &&
                           (next = scan_saved_register(m, next + 1));)
        end = next;
    return end;
}

static const char *scan_real(const char *text)
{
    const char *digits = text + (*text == '-');
    size_t length = strspn(digits, "0123456789.eE+-");
    return isdigit((unsigned char)*digits) ? digits + length : NULL;
}

/* What a field takes that is no whole number: a symbol, 0x12345@ha, or 0.5. */
static const char *scan_expression(const matcher *m, const char *text, const sw_literal_rule *rule,
                                   bool marked)
{
    bool any = rule->type == SW_LITERAL_ANY;
    int64_t number;
    const char *end = sw_scan_number(m->reader, text, &number);
    if (end) {
        size_t length = *end == '@' && (any || rule->symbolic) ? sw_word_length(end + 1) : 0;
        return length ? end + 1 + length : NULL;
    }
    if (!m->reader->target->dialect.textbook &&
        (any || rule->symbolic || (rule->extensible && marked)))
        end = sw_scan_symbol(m->reader, text);
    return end || !any ? end : scan_real(text);
}

static bool match_number(matcher *m, const char *rest, const char *text, uint32_t k)
{
    const sw_field *field = &m->form->fields[k];
    const sw_literal_rule *rule = &field->rule;
    const char *mark = m->reader->target->dialect.constant;
    bool marked = mark && text > m->start && text[-1] == *mark;
    text += marked && rule->extensible && *text == *mark;
    int64_t number;
    const char *expression = scan_expression(m, text, rule, marked);
    const char *end = expression ? NULL : sw_scan_number(m->reader, text, &number);
    if (!end)
        return match_text(m, rest, text, expression, k);
    bool extends = rule->extensible && number >= INT32_MIN && number <= UINT32_MAX;
    if (!extends && !sw_number_fits(rule, number))
        return miss(m, rest, text, end, field);
    m->literals[k] = (sw_literal){NULL, number};
    return match_rest(m, rest, end, k + 1);
}

static bool match_field(matcher *m, const char *rest, const char *text, uint32_t k)
{
    const sw_field *field = &m->form->fields[k];
    if (field->role)
        return match_operand(m, rest, text, k);
    switch (field->rule.type) {
    case SW_LITERAL_WORD:
        return match_word(m, rest, text, k);
    case SW_LITERAL_SYMBOL:
        return match_text(m, rest, text, sw_scan_symbol(m->reader, text), k);
    case SW_LITERAL_SAVED:
        return match_text(m, rest, text, scan_saved(m, text), k);
    case SW_LITERAL_LABEL: {
        m->literals[k] = (sw_literal){0};
        const char *end = sw_scan_label(m->reader, text, &m->literals[k].text);
        return end ? match_rest(m, rest, end, k + 1) : miss(m, rest, text, text, field);
    }
    default:
        return match_number(m, rest, text, k);
    }
}

/* The end of the field that a pattern starts with, or NULL. */
static const char *after_field(const char *pattern)
{
    return pattern[0] == '{' && pattern[1] != '{' && pattern[1] != '?' ? strchr(pattern, '}') + 1
                                                                       : NULL;
}

static size_t piece_length(const char *pattern)
{
    bool two = (pattern[0] == '{' && pattern[1] == '?') ||
               (pattern[0] == '?' && pattern[1] == '}') ||
               ((pattern[0] == '{' || pattern[0] == '}') && pattern[1] == pattern[0]);
    return after_field(pattern) ? (size_t)(after_field(pattern) - pattern) : 1U + two;
}

static bool match_without_option(matcher *m, const char *pattern, const char *text, uint32_t k)
{
    for (; *pattern && strncmp(pattern, "?}", 2) != 0; pattern += piece_length(pattern)) {
        if (after_field(pattern) && m->form->fields[k].role)
            return false;
        if (after_field(pattern))
            m->literals[k++] = (sw_literal){0};
    }
    return match_rest(m, pattern, text, k);
}

static const char *match_character(const matcher *m, const char *pattern, const char *text)
{
    const char *mark = m->reader->target->dialect.constant;
    if (*pattern == '=' && pattern > m->form->syntax && pattern[-1] == ' ')
        return sw_scan_assignment(m->reader, text);
    if (*pattern == *text || *pattern == tolower((unsigned char)*text))
        return text + 1;
    return mark && *pattern == *mark ? text : NULL;
}

static bool match_rest(matcher *m, const char *pattern, const char *text, uint32_t field)
{
    for (; *pattern; pattern += piece_length(pattern)) {
        if (*pattern == ' ') {
            if (splits_word(m, text) && sw_word_length(text) && isascii(text[-1]))
                return miss(m, pattern, text, text, NULL);
            text = sw_skip_spaces(text);
        } else if (strncmp(pattern, "{?", 2) == 0) {
            return match_rest(m, pattern + 2, text, field) ||
                   match_without_option(m, pattern + 2, text, field);
        } else if (strncmp(pattern, "?}", 2) != 0) {
            text = skip_idle_spaces(m, text);
            if (after_field(pattern))
                return match_field(m, after_field(pattern), text, field);
            const char *next = match_character(m, pattern, text);
            if (!next)
                return miss(m, pattern, text, text, NULL);
            text = next;
        }
    }
    text = sw_skip_spaces(text);
    return !*text || miss(m, pattern, text, text, NULL);
}

static bool match_form(matcher *m, uint32_t form)
{
    m->form = &m->reader->target->forms.items[form];
    return form != SW_FORM_FALLTHROUGH &&
           m->form->field_count - m->form->hidden_count <= MOST_FIELDS &&
           match_rest(m, m->form->syntax, m->start, 0);
}

static sw_reading take_reading(const matcher *m, uint32_t form)
{
    sw_arena *arena = m->reader->arena;
    uint32_t count = m->form->field_count - m->form->hidden_count;
    sw_reading reading = {
        form, {SW_NEW(arena, sw_term, count), 0, count}, SW_NEW(arena, sw_literal, count), 0};
    for (uint32_t k = 0; k < count; k++) {
        if (m->form->fields[k].role)
            reading.terms.items[reading.terms.count++] = m->terms[k];
        else
            reading.literals[reading.literal_count++] = m->literals[k];
    }
    return reading;
}

/* Most forms are ruled out at a glance: they have a letter or a bracket that the text lacks. */
static uint64_t bit_of(char c)
{
    static const char signs[] = "0123456789()[],.!+*";
    const char *sign = c ? strchr(signs, c) : NULL;
    if (isalpha((unsigned char)c))
        return UINT64_C(1) << (tolower((unsigned char)c) - 'a');
    return sign ? UINT64_C(1) << (26 + (sign - signs)) : 0;
}

bool sw_match(sw_reader *reader, sw_statement *statement, const char *text)
{
    matcher m = {.reader = reader, .line = statement->at.line, .start = text};
    uint64_t present = 0;
    for (const char *c = text; *c; c++)
        present |= bit_of(*c);
    for (uint32_t form = 0; form < reader->target->forms.count; form++) {
        if ((reader->grammar->needed[form] & ~present) || !match_form(&m, form))
            continue;
        /* The reading is chosen late, but a statement's place in the flow must be known now. */
        uint32_t flow = SW_BRANCH | SW_BARRIER | SW_RETURN | SW_CALL;
        if (statement->readings.count == 0 ||
            !((sw_form_of(reader, statement)->traits ^ m.form->traits) & flow))
            SW_PUSH(reader->arena, statement->readings, take_reading(&m, form));
    }
    return statement->readings.count > 0;
}

static const char *describe_field(const sw_reader *reader, const sw_field *field)
{
    sw_arena *arena = reader->arena;
    const sw_literal_rule *rule = &field->rule;
    if (field->role && field->cls != SW_NONE && !reader->target->dialect.textbook)
        return sw_format(arena, "a %%value or a register of class %s",
                         reader->target->classes.items[field->cls].name);
    if (field->role)
        return "a value or a register";
    if (rule->type == SW_LITERAL_NUMBER && !rule->extensible)
        return sw_format(arena, "a %s from %" PRId64 " to %" PRId64,
                         rule->scale ? sw_format(arena, "multiple of %lld", 1LL << rule->scale)
                                     : "number",
                         rule->low, rule->high);
    if (rule->type == SW_LITERAL_WORD)
        return sw_format(arena, "one of %s", rule->words);
    static const char *const names[] = {[SW_LITERAL_ANY] = "a constant",
                                        [SW_LITERAL_NUMBER] = "a 32-bit constant",
                                        [SW_LITERAL_ROTATED] =
                                            "a constant of 8 bits, rotated by an even amount",
                                        [SW_LITERAL_LABEL] = "a label",
                                        [SW_LITERAL_SYMBOL] = "a symbol",
                                        [SW_LITERAL_SAVED] = "callee-saved registers"};
    return names[rule->type];
}

/* Whether some form has the word; the others are offered to the guess. */
static bool is_known_word(const sw_reader *reader, sw_guess *guess)
{
    for (uint32_t form = 0; form < reader->target->forms.count; form++) {
        const char *syntax = reader->target->forms.items[form].syntax;
        for (size_t length; *syntax; syntax += length ? length : piece_length(syntax)) {
            length = sw_word_length(syntax);
            const char *word = length ? sw_copy_span(reader->arena, syntax, length) : NULL;
            if (word && strcasecmp(word, guess->typed) == 0)
                return true;
            if (word)
                sw_offer_word(guess, word);
        }
    }
    return false;
}

bool sw_explain_mismatch(sw_reader *reader, const sw_line *line, const char *text)
{
    matcher m = {.reader = reader, .line = line, .start = text};
    for (uint32_t form = 0; form < reader->target->forms.count; form++)
        match_form(&m, form);
    const mismatch *best = &m.best;
    const char *word = best->at;
    bool cut_short = !best->field && sw_is_word_character(*best->pattern);
    while (word > text && sw_is_word_character(word[-1]) && (cut_short || splits_word(&m, word)))
        word--;
    size_t length = sw_word_length(word);
    sw_guess guess = {.typed = sw_copy_span(reader->arena, word, length)};
    bool names_operation = word == text || *sw_skip_spaces(word + length) == '(';
    if (best->reached == text && !length)
        return sw_fail_here(reader, sw_position_of(line, text), "this is no instruction of %s",
                            reader->target->name);
    if (isalpha((unsigned char)*word) && names_operation && !is_known_word(reader, &guess))
        return sw_fail_here(reader, sw_position_of(line, word), "%s has no instruction '%s'%s",
                            reader->target->name, guess.typed, sw_did_you_mean(&guess).text);
    const char *expected =
        best->field       ? describe_field(reader, best->field)
        : !*best->pattern ? "the end of the instruction"
        : *best->pattern == ' '
            ? "a space"
            : sw_format(reader->arena, "'%.*s'", (int)SW_MAX(sw_word_length(best->pattern), 1),
                        best->pattern);
    return sw_fail_here(reader, sw_position_of(line, best->at),
                        "expected %s; the nearest form is: %s", expected, best->form->syntax);
}

static void study_syntax(sw_arena *arena, sw_grammar *grammar, uint32_t form)
{
    const sw_form *row = &grammar->target->forms.items[form];
    bool optional = false;
    uint32_t k = 0;
    for (const char *at = row->syntax; *at; at += piece_length(at)) {
        const char *end = after_field(at);
        optional = strncmp(at, "{?", 2) == 0 || (optional && strncmp(at, "?}", 2) != 0);
        grammar->needed[form] |= optional ? 0 : bit_of(*at);
        if (end && row->fields[k++].role && *end == '.' && sw_word_length(end + 1))
            sw_names_put(arena, &grammar->suffixes,
                         sw_copy_span(arena, end + 1, sw_word_length(end + 1)), 0);
    }
}

static bool parts_within(const sw_target *target, const sw_class *cls, uint32_t sub,
                         const sw_class *wanted)
{
    for (uint32_t i = 0; i < cls->regs.count; i++)
        if (!sw_regs_contain(wanted->regs, sw_sub_register(target, cls->regs.items[i], sub)))
            return false;
    return cls->size >= wanted->size;
}

const sw_grammar *sw_new_grammar(sw_arena *arena, const sw_target *target, uint32_t convention)
{
    const sw_class *classes = target->classes.items;
    sw_grammar *grammar = SW_NEW(arena, sw_grammar, 1);
    *grammar = (sw_grammar){
        .target = target,
        .convention = convention,
        .needed = SW_NEW(arena, uint64_t, target->forms.count),
        .within = SW_NEW(arena, sw_class_set, (size_t)target->classes.count * target->subs.count)};
    for (uint32_t form = 0; form < target->forms.count; form++)
        study_syntax(arena, grammar, form);
    for (sw_class_id wanted = 0; wanted < target->classes.count; wanted++)
        for (uint32_t sub = 0; sub < target->subs.count; sub++)
            for (sw_class_id c = 0; c < SW_MIN(target->classes.count, SW_TEXT_CLASSES); c++)
                if (parts_within(target, &classes[c], sub, &classes[wanted]))
                    grammar->within[wanted * target->subs.count + sub] |= UINT64_C(1) << c;
    return grammar;
}
