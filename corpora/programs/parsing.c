/* Text: a JSON reader and writer, wildcard matching and edit distance. */
#include "support.h"

typedef enum { NUMBER, STRING, WORD, ARRAY, OBJECT } kind;

typedef struct value {
    kind kind;
    int length;
    const char *text;
    int64_t number;
    struct value *child, *sibling;
} value;

typedef struct {
    const char *next;
    int used;
    value values[64];
} parser;

value *parse_value(parser *state);

char peek(parser *state)
{
    while (*state->next == ' ' || *state->next == '\n' || *state->next == '\t')
        state->next++;
    return *state->next;
}

bool parse_number(parser *state, value *result)
{
    bool negative = *state->next == '-';
    int digits = 0;
    for (state->next += negative; *state->next >= '0' && *state->next <= '9'; state->next++) {
        if (++digits > 18)
            return false;
        result->number = result->number * 10 + (*state->next - '0');
    }
    result->number *= negative ? -1 : 1;
    return digits > 0;
}

bool parse_string(parser *state, value *result)
{
    for (state->next++; *state->next != '"'; state->next++) {
        state->next += *state->next == '\\';
        if (!*state->next)
            return false;
    }
    result->kind = STRING;
    result->length = (int)(++state->next - result->text);
    return true;
}

bool parse_word(parser *state, value *result, const char *word)
{
    result->kind = WORD;
    for (; *word; result->length++)
        if (*state->next++ != *word++)
            return false;
    return true;
}

/* The children of an object are its keys and values in turn. */
bool parse_children(parser *state, value *result, kind container, char closer)
{
    value **link = &result->child;
    result->kind = container;
    state->next++;
    for (; peek(state) != closer; link = &(*link)->sibling, result->length++) {
        char separator = container == OBJECT && result->length % 2 ? ':' : ',';
        if ((result->length && *state->next++ != separator) || !(*link = parse_value(state)))
            return false;
        if (container == OBJECT && separator == ',' && (*link)->kind != STRING)
            return false;
    }
    state->next++;
    return container == ARRAY || result->length % 2 == 0;
}

value *parse_value(parser *state)
{
    if (state->used == COUNT(state->values))
        return NULL;
    value *result = &state->values[state->used++];
    char first = peek(state);
    *result = (value){.text = state->next};
    switch (first) {
    case '[':
        return parse_children(state, result, ARRAY, ']') ? result : NULL;
    case '{':
        return parse_children(state, result, OBJECT, '}') ? result : NULL;
    case '"':
        return parse_string(state, result) ? result : NULL;
    case 't':
        return parse_word(state, result, "true") ? result : NULL;
    case 'f':
        return parse_word(state, result, "false") ? result : NULL;
    case 'n':
        return parse_word(state, result, "null") ? result : NULL;
    default:
        return parse_number(state, result) ? result : NULL;
    }
}

char *write_number(char *output, int64_t number)
{
    if (number < 0) {
        *output++ = '-';
        number = -number;
    }
    if (number >= 10)
        output = write_number(output, number / 10);
    *output = (char)('0' + number % 10);
    return output + 1;
}

char *write_value(char *output, const value *item)
{
    if (item->kind == NUMBER)
        return write_number(output, item->number);
    if (item->kind == STRING || item->kind == WORD)
        return (char *)memcpy(output, item->text, item->length) + item->length;
    *output++ = item->kind == ARRAY ? '[' : '{';
    int index = 0;
    for (const value *child = item->child; child; child = child->sibling, index++) {
        if (index)
            *output++ = item->kind == OBJECT && index % 2 ? ':' : ',';
        output = write_value(output, child);
    }
    *output = item->kind == ARRAY ? ']' : '}';
    return output + 1;
}

int minify(char *output, const char *text)
{
    parser state = {.next = text};
    const value *root = parse_value(&state);
    if (!root || peek(&state))
        return -1;
    char *end = write_value(output, root);
    *end = 0;
    return (int)(end - output);
}

bool matches(const char *pattern, const char *text)
{
    if (*pattern == '*')
        return matches(pattern + 1, text) || (*text && matches(pattern, text + 1));
    if (!*pattern || !*text)
        return *pattern == *text;
    return (*pattern == '?' || *pattern == *text) && matches(pattern + 1, text + 1);
}

int edit_distance(const char *from, const char *to)
{
    int costs[256], length = text_length(to);
    for (int j = 0; j <= length; j++)
        costs[j] = j;
    for (; *from; from++) {
        int diagonal = costs[0]++;
        for (int j = 1; j <= length; j++) {
            int replace = diagonal + (*from != to[j - 1]);
            int gap = 1 + (costs[j] < costs[j - 1] ? costs[j] : costs[j - 1]);
            diagonal = costs[j];
            costs[j] = replace < gap ? replace : gap;
        }
    }
    return costs[length];
}

int main(void)
{
    static const char document[] =
        "{ \"name\": \"upper \\\"dam\\\"\", \"volume\": 35200000000000,\n"
        "  \"gates\": [ {\"open\": true, \"level\": -12}, {\"open\": false}, null, [], [1, 20] ] }";
    static const char *const broken[] = {"[1,]", "{1:2}", "{\"a\"}", "\"open", "nul", "[1 2]", "["};
    char first[256], second[256];
    int length = minify(first, document);
    CHECK(length > 0 && minify(second, first) == length && !memcmp(first, second, length));
    CHECK(edit_distance(document, first) == text_length(document) - length);
    CHECK(edit_distance("kitten", "sitting") == 3);
    CHECK(matches("{*gates*:-1?}*}", first) && !matches("*false*true*", first));
    for (int i = 0; i < COUNT(broken); i++)
        CHECK(minify(second, broken[i]) < 0);
    print_checksum("json", checksum_bytes((const uint8_t *)first, length));
    return 0;
}
