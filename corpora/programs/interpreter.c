/* A compiler from a tiny language to stack code, and an interpreter that dispatches by switch.
 *
 * Variables are single letters; `@condition{...}` loops and `?condition{...}` tests.
 */
#include "support.h"

enum {
    HALT,
    PUSH,
    LOAD,
    STORE,
    JUMP,
    JUMP_IF_ZERO,
    PRINT,
    NEGATE,
    EQUAL,
    LESS,
    OR,
    XOR,
    AND,
    ADD,
    SUBTRACT,
    MULTIPLY,
    DIVIDE,
    REMAINDER
};

typedef struct {
    const char *source;
    int size;
    int32_t code[400];
} compiler;

static const struct {
    char symbol;
    uint8_t precedence, opcode;
} operators[] = {{'=', 1, EQUAL},  {'<', 1, LESS},     {'|', 2, OR},       {'^', 2, XOR},
                 {'&', 3, AND},    {'+', 4, ADD},      {'-', 4, SUBTRACT}, {'*', 5, MULTIPLY},
                 {'/', 5, DIVIDE}, {'%', 5, REMAINDER}};

void compile_expression(compiler *state, int precedence);

bool accept_symbol(compiler *state, char symbol)
{
    while (*state->source == ' ')
        state->source++;
    if (*state->source != symbol)
        return false;
    state->source++;
    return true;
}

int emit(compiler *state, int opcode, int operand)
{
    CHECK(state->size < COUNT(state->code));
    state->code[state->size] = operand * 256 + opcode;
    return state->size++;
}

void compile_operand(compiler *state)
{
    if (accept_symbol(state, '(')) {
        compile_expression(state, 1);
        CHECK(accept_symbol(state, ')'));
    } else if (accept_symbol(state, '-')) {
        compile_operand(state);
        emit(state, NEGATE, 0);
    } else if (*state->source >= 'a') {
        emit(state, LOAD, *state->source++ - 'a');
    } else {
        int number = 0;
        while (*state->source >= '0' && *state->source <= '9')
            number = number * 10 + *state->source++ - '0';
        emit(state, PUSH, number);
    }
}

void compile_expression(compiler *state, int precedence)
{
    compile_operand(state);
    for (int i = 0; i < COUNT(operators); i++)
        if (operators[i].precedence >= precedence && accept_symbol(state, operators[i].symbol)) {
            compile_expression(state, operators[i].precedence + 1);
            emit(state, operators[i].opcode, 0);
            i = -1;
        }
}

void compile_statement(compiler *state)
{
    bool loops = accept_symbol(state, '@');
    if (loops || accept_symbol(state, '?')) {
        int start = state->size;
        compile_expression(state, 1);
        int branch = emit(state, JUMP_IF_ZERO, 0);
        CHECK(accept_symbol(state, '{'));
        while (!accept_symbol(state, '}'))
            compile_statement(state);
        if (loops)
            emit(state, JUMP, start);
        state->code[branch] += state->size * 256;
    } else if (accept_symbol(state, '!')) {
        compile_expression(state, 1);
        emit(state, PRINT, 0);
    } else if (!accept_symbol(state, ';')) {
        int variable = *state->source++ - 'a';
        CHECK(accept_symbol(state, ':'));
        compile_expression(state, 1);
        emit(state, STORE, variable);
    }
}

int64_t interpret(const int32_t *code, const char *name, int fuel)
{
    int64_t stack[32], variables[26] = {0}, top = 0, result = 0;
    uint32_t trace = 0;
    int depth = 0, deepest = 0, branches = 0;
    for (const int32_t *next = code; fuel--;) {
        int opcode = *next & 255, operand = *next >> 8;
        next++;
        trace = mix(trace, opcode);
        deepest = depth > deepest ? depth : deepest;
        switch (opcode) {
        case PUSH:
            stack[depth++] = top;
            top = operand;
            break;
        case LOAD:
            stack[depth++] = top;
            top = variables[operand];
            break;
        case STORE:
            variables[operand] = top;
            top = stack[--depth];
            break;
        case JUMP:
            next = code + operand;
            branches++;
            break;
        case JUMP_IF_ZERO:
            next = top ? next : code + operand;
            top = stack[--depth];
            break;
        case NEGATE:
            top = -top;
            break;
        case EQUAL:
            top = stack[--depth] == top;
            break;
        case LESS:
            top = stack[--depth] < top;
            break;
        case OR:
            top |= stack[--depth];
            break;
        case XOR:
            top ^= stack[--depth];
            break;
        case AND:
            top &= stack[--depth];
            break;
        case ADD:
            top += stack[--depth];
            break;
        case SUBTRACT:
            top = stack[--depth] - top;
            break;
        case MULTIPLY:
            top *= stack[--depth];
            break;
        case DIVIDE:
            top = stack[--depth] / top;
            break;
        case REMAINDER:
            top = stack[--depth] % top;
            break;
        case PRINT:
            result = top;
            print_checksum(name, mix_wide(mix(trace, deepest + branches), result));
            top = stack[--depth];
            break;
        default:
            return result;
        }
    }
    return -1;
}

int64_t evaluate(const char *name, const char *source)
{
    compiler state = {.source = source};
    while (*state.source)
        compile_statement(&state);
    emit(&state, HALT, 0);
    return interpret(state.code, name, 200000);
}

int main(void)
{
    CHECK(evaluate("factorial", "f:1; n:20; @n {f:f*n; n:n-1} !f") == 2432902008176640000);
    CHECK(evaluate("collatz", "n:27; @1<n {o:n&1; ?o {n:3*n+1} ?o=0 {n:n/2} s:s+1} !s") == 111);
    CHECK(evaluate("primes", "n:2; @n<200 {d:2; @n%d {d:d+1} c:c+(d=n); n:n+1} !c") == 46);
    CHECK(evaluate("bits", "!-(12|3^5)*2") == -20);
    return 0;
}
