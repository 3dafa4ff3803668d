/* The lines of one function: comments, labels, directives, packets and statements. */
#include "reader.h"

#include "spelling.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

static sw_text_block *last_block(const sw_reader *reader)
{
    return &reader->blocks.items[reader->blocks.count - 1];
}

static void start_block(sw_reader *reader, const char *name)
{
    sw_text_block block = {.name = name,
                           .under = name ? name : last_block(reader)->under,
                           .frequency = -1,
                           .end = SW_NONE,
                           .empty = true};
    SW_PUSH(reader->arena, reader->blocks, block);
}

static void place_statement(sw_reader *reader, uint32_t index)
{
    sw_statement *statement = &reader->statements.items[index];
    statement->block = reader->blocks.count - 1;
    last_block(reader)->empty = false;
    if (sw_form_of(reader, statement)->traits & SW_BRANCH) {
        statement->stage = SW_STAGE_END;
        last_block(reader)->end = index;
        start_block(reader, NULL);
    }
}

void sw_add_statement(sw_reader *reader, sw_statement statement)
{
    SW_PUSH(reader->arena, reader->statements, statement);
    if (reader->packet == SW_NONE)
        place_statement(reader, reader->statements.count - 1);
}

/* Packets. Their instructions run at once, and ours one after another with the branches last:
 * that is the same thing unless one reads what another writes. */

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
    for (uint32_t k = 0; k < form->field_count - form->hidden_count; k++) {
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

static bool close_packet(sw_reader *reader, sw_position at)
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
        place_statement(reader, i);
    }
    return true;
}

/* Labels and directives. */

static bool define_label(sw_reader *reader, sw_position at, const char *name)
{
    size_t length = strlen(name);
    if (strspn(name, "0123456789") == length) {
        uint32_t seen = sw_names_get(&reader->label_counts, name, length);
        sw_names_put(reader->arena, &reader->label_counts, name, seen == SW_NONE ? 1 : seen + 1);
        name = seen == SW_NONE ? name : sw_format(reader->arena, "%s.%u", name, seen + 1);
    }
    if (sw_names_get(&reader->labels, name, strlen(name)) != SW_NONE)
        return sw_fail_here(reader, at, "the label '%s' is defined twice", name);
    if (reader->packet != SW_NONE)
        return sw_fail_here(reader, at, "a label cannot be inside a packet");
    if (!last_block(reader)->name && last_block(reader)->empty)
        reader->blocks.count--;
    start_block(reader, name);
    sw_names_put(reader->arena, &reader->labels, name, reader->blocks.count - 1);
    return true;
}

/* `name:`, or in textbook code also `(7)` and `label name`. */
static const char *scan_label_definition(sw_reader *reader, const char *text, const char **name)
{
    bool textbook = reader->target->dialect.textbook;
    const char *after_keyword = textbook ? sw_scan_keyword(text, "label") : NULL;
    const char *end = after_keyword ? sw_scan_label(reader, after_keyword, name) : NULL;
    if (end)
        return end + (*end == ':');
    sw_reg reg;
    const char *after_register = sw_scan_register(reader->target, text, &reg);
    if (!(end = sw_scan_label(reader, text, name)) || after_register > end) /* r1:0 */
        return NULL;
    end = sw_skip_spaces(end);
    if (end[0] == ':' && end[1] != '=')
        return end + 1;
    return textbook && *text == '(' ? end : NULL;
}

static bool read_terms(sw_reader *reader, const sw_line *line, const char *text, sw_terms *terms)
{
    const char *end = sw_scan_terms(reader, line, text, terms);
    if (end && !end[strspn(end, ":{ \t")])
        return true;
    return sw_fail_here(reader, sw_position_of(line, end ? end : text),
                        "expected values between commas, such as %%a, %%b:%s",
                        reader->target->classes.count ? reader->target->classes.items[0].name : "");
}

static bool read_function(sw_reader *reader, const sw_line *line, const char *text)
{
    text = sw_skip_spaces(text + strcspn(text, " \t(:{"));
    return read_terms(reader, line, text, &reader->arguments);
}

static bool read_arguments(sw_reader *reader, const sw_line *line, const char *text)
{
    return read_terms(reader, line, text, &reader->arguments);
}

static bool read_results(sw_reader *reader, const sw_line *line, const char *text)
{
    return read_terms(reader, line, text, &reader->results);
}

static bool read_frequency(sw_reader *reader, const sw_line *line, const char *text)
{
    char *end;
    double frequency = strtod(text, &end);
    last_block(reader)->frequency = frequency;
    return (end > text && !*sw_skip_spaces(end) && isfinite(frequency) && frequency >= 0) ||
           sw_fail_here(reader, sw_position_of(line, text),
                        "expected how often the block runs for each call, such as 100 or 0.5");
}

static bool has_word(const char *list, const char *word)
{
    for (size_t length; *list; list += length + (list[length] == ' ')) {
        length = strcspn(list, " ");
        if (length == strlen(word) && strncasecmp(list, word, length) == 0)
            return true;
    }
    return false;
}

static bool parse_directive(sw_reader *reader, const sw_line *line, const char *text)
{
    static const struct {
        const char *name;
        bool (*read)(sw_reader *, const sw_line *, const char *);
    } directives[] = {
        {"function", read_function},   {"func", read_function},   {"arguments", read_arguments},
        {"args", read_arguments},      {"results", read_results}, {"result", read_results},
        {"frequency", read_frequency}, {"freq", read_frequency},
    };
    /* The first four are read from the header; the printer supplies what the others say. */
    static const char ignored[] =
        "target convention equ set text section align p2align balign falign globl global type size "
        "hidden "
        "weak local syntax arm code arch arch_extension cpu fpu eabi_attribute attribute machine "
        "abiversion localentry file loc ident addrsig addrsig_sym fnstart fnend cantunwind save "
        "vsave setfp pad ltorg pool extern end endfunc endfunction";
    static const char data[] = "data bss rodata word long short hword byte quad float double ascii "
                               "asciz string space skip zero comm lcomm";
    const char *name = sw_copy_span(reader->arena, text + 1, sw_word_length(text + 1));
    sw_guess guess = {.typed = name};
    sw_offer_word(&guess, "target");
    sw_offer_word(&guess, "convention");
    for (size_t i = 0; i < SW_COUNT(directives); i++) {
        if (strcasecmp(name, directives[i].name) == 0)
            return directives[i].read(reader, line, sw_skip_spaces(text + 1 + strlen(name)));
        sw_offer_word(&guess, directives[i].name);
    }
    if (has_word(ignored, name) || strncmp(name, "cfi_", 4) == 0)
        return true;
    if (has_word(data, name))
        return sw_fail_here(
            reader, sw_position_of(line, text),
            "only code can be allocated: put data in another file, and name it here");
    return sw_fail_here(reader, sw_position_of(line, text), "there is no directive '.%s'%s", name,
                        sw_did_you_mean(&guess).text);
}

/* Statements. */

/* `text` is one statement, which for now ends its line. */
static bool parse_statement(sw_reader *reader, const sw_line *line, const char *text)
{
    if (*text == '.')
        return parse_directive(reader, line, text);
    if (reader->target->dialect.textbook && has_word("{ } begin end endfunc", text))
        return true;
    const char *header = sw_scan_function_keyword(text);
    if (header)
        return read_function(reader, line, header);
    sw_notation notation = sw_parse_notation(reader, line, text);
    if (notation != SW_NOT_NOTATION)
        return notation == SW_NOTATION_READ;
    sw_statement statement = {.at = sw_position_of(line, text), .stage = SW_STAGE_BODY};
    if (!sw_match(reader, &statement, text))
        return sw_explain_mismatch(reader, line, text);
    sw_add_statement(reader, statement);
    return true;
}

static bool starts_comment(const sw_reader *reader, const sw_line *line, const char *text)
{
    const sw_dialect *dialect = &reader->target->dialect;
    bool opens_line = text == sw_skip_spaces(line->text);
    bool stands_apart = opens_line || isspace((unsigned char)text[-1]);
    if (strncmp(text, "//", 2) == 0 || (opens_line && strchr(";#@", *text)))
        return true;
    if (*text == '#' && dialect->constant) /* not in "add r0, r0, # 4" */
        return stands_apart && isspace((unsigned char)text[1]) &&
               !strchr("-(0123456789", *sw_skip_spaces(text + 1));
    return dialect->comment && strncmp(text, dialect->comment, strlen(dialect->comment)) == 0;
}

static void cut_comment(const sw_reader *reader, sw_line *line)
{
    char *text = line->text;
    while (*text && !starts_comment(reader, line, text))
        text += text[0] == '\'' && text[1] && text[2] == '\'' ? 3 : 1;
    *text = '\0';
    line->length = (size_t)(text - line->text);
}

/* Some assemblers start a comment with a semicolon and others a statement. After a space, and
 * outside a packet, it is a comment unless an instruction follows. */
static bool is_remark(sw_reader *reader, const sw_line *line, const char *semicolon,
                      const char *text)
{
    sw_statement statement = {.at = sw_position_of(line, text)};
    bool spaced = semicolon > line->text && isspace((unsigned char)semicolon[-1]);
    return spaced && reader->packet == SW_NONE && !sw_match(reader, &statement, text);
}

/* Returns where the statement ends, or NULL on failure. */
static char *parse_piece(sw_reader *reader, sw_line *line, char *text, const char *semicolon)
{
    char *stop = text + strcspn(text, reader->packet != SW_NONE ? ";}" : ";"), *end = stop;
    char *otherwise = reader->target->dialect.textbook ? strstr(text, " else goto ") : NULL;
    if (otherwise && otherwise < stop) {
        end = otherwise;
        stop = otherwise + strlen(" else");
    }
    while (end > text && isspace((unsigned char)end[-1]))
        end--;
    char kept = *end;
    *end = '\0';
    bool remark = semicolon && is_remark(reader, line, semicolon, text);
    bool good = remark || parse_statement(reader, line, text);
    *end = kept;
    return !good ? NULL : remark ? line->text + line->length : stop;
}

static bool parse_line(sw_reader *reader, sw_line *line)
{
    bool packets = reader->target->dialect.packets;
    const char *semicolon = NULL;
    cut_comment(reader, line);
    for (const char *text = line->text; text && *(text = sw_skip_spaces(text));) {
        sw_position at = sw_position_of(line, text);
        const char *name, *rest;
        reader->last = (sw_position){line, (uint32_t)line->length};
        if (*text == ';') {
            semicolon = text++;
        } else if (packets && *text == '{' && reader->packet == SW_NONE) {
            reader->packet = reader->statements.count;
            text++;
        } else if (packets && *text == '}') {
            rest = sw_skip_spaces(text + 1);
            text = close_packet(reader, at) ? rest + (*rest == ':') : NULL; /* }:endloop0 */
        } else if (!semicolon && (rest = scan_label_definition(reader, text, &name))) {
            text = define_label(reader, at, name) ? rest : NULL;
        } else {
            text = parse_piece(reader, line, line->text + at.offset, semicolon);
        }
        if (!text)
            return false;
    }
    return true;
}

sw_line *sw_next_header_line(sw_arena *arena, char **rest)
{
    char *text = strsep(rest, "\n");
    if (!text || !strchr(text, ':'))
        return NULL;
    sw_line *line = SW_NEW(arena, sw_line, 1);
    line->number = (uint32_t)strtoul(text, NULL, 10);
    line->text = strchr(text, ':') + 1;
    line->length = strlen(line->text);
    return line;
}

/* .equ NAME, 4 * 8 */
static bool read_equate(sw_reader *reader, sw_line *line)
{
    cut_comment(reader, line);
    const char *name = sw_scan_equate_keyword(sw_skip_spaces(line->text));
    if (!name)
        return true;
    size_t length = sw_word_length(name);
    const char *text = sw_skip_spaces(name + length);
    int64_t number;
    const char *end = length && *text == ',' ? sw_scan_number(reader, text + 1, &number) : NULL;
    if (!end || !strchr(";", *sw_skip_spaces(end)))
        return sw_fail_here(reader, sw_position_of(line, text), "expected a comma and a number");
    const char *key = sw_copy_span(reader->arena, name, length);
    uint32_t known = sw_names_get(&reader->constant_index, key, length);
    if (known != SW_NONE && reader->constants.items[known] != number)
        return sw_fail_here(reader, sw_position_of(line, name), "%s has another value already",
                            key);
    sw_names_put(reader->arena, &reader->constant_index, key, reader->constants.count);
    SW_PUSH(reader->arena, reader->constants, number);
    return true;
}

bool sw_parse_lines(sw_reader *reader, const sw_record *record)
{
    char *header = sw_copy_span(reader->arena, record->header.text, record->header.length);
    for (sw_line *line; (line = sw_next_header_line(reader->arena, &header));)
        if (!read_equate(reader, line))
            return false;
    char *text = sw_copy_span(reader->arena, record->text.text, record->text.length);
    start_block(reader, "entry");
    for (uint32_t number = record->line; text; number++) {
        sw_line *line = SW_NEW(reader->arena, sw_line, 1);
        line->text = strsep(&text, "\n");
        line->number = number;
        if (number == record->line)
            reader->last = (sw_position){line, 0};
        if (!parse_line(reader, line))
            return false;
        if (reader->statements.count > SW_MAX_INSTRUCTIONS)
            return sw_fail_here(reader, reader->last, "this passes the limit of %d instructions",
                                SW_MAX_INSTRUCTIONS);
    }
    if (reader->packet != SW_NONE)
        return sw_fail_here(reader, reader->last, "a packet is not closed");
    if (reader->parameters.count > 0)
        return sw_fail_here(reader, reader->parameters.items[0].at, "no call takes this parameter");
    return true;
}
