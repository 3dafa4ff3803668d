/* What sw_finish_function refuses, infers and derives. */
#include "testing.h"

#include "sketch.h"

typedef struct builder {
    sw_target *target;
    sw_function *function;
    sw_error error;
    uint32_t culprit;
} builder;

static builder start(sw_arena *arena, uint32_t values)
{
    builder b = {.target = test_machine(arena, 4)};
    b.function = sw_new_function(arena, b.target, 0, "f");
    sw_add_block(b.function, "entry", 1);
    for (uint32_t v = 0; v < values; v++)
        sw_add_value(b.function, NULL, SW_NONE);
    return b;
}

static sw_instruction *add(builder *b, const char *syntax, uint32_t traits, sw_value first,
                           sw_value second)
{
    uint32_t form = sw_add_form(
        b->target, &(sw_form){.name = "op", .syntax = syntax, .size = 4, .traits = traits},
        &b->error);
    assert_int_not_equal(form, SW_NONE);
    return sw_add_instruction(
        b->function, form, (sw_operand[]){sw_value_operand(first), sw_value_operand(second)}, NULL);
}

static void assert_refused(builder *b, uint32_t culprit, const char *message)
{
    assert_false(sw_finish_function(b->function, &b->culprit, &b->error));
    assert_contains(b->error.message, message);
    assert_int_equal(b->culprit, culprit);
}

TEST(a_class_is_what_all_operands_allow)
{
    builder b = start(arena, 3);
    add(&b, "op {w:gpr}, {w:gpr}", 0, 0, 1);
    add(&b, "op {r:base}, {r:gpr}", 0, 0, 1);
    add(&b, "op {w:*}, {r:*}", SW_MOVE, 2, 0);
    assert_true(sw_finish_function(b.function, NULL, &b.error));
    assert_string_equal(sw_class_of(b.function, 0)->name, "base");
    assert_string_equal(sw_class_of(b.function, 1)->name, "gpr");
    assert_string_equal(sw_class_of(b.function, 2)->name, "base");
}

TEST(classes_that_clash_are_named)
{
    builder b = start(arena, 1);
    add(&b, "op {w:gpr}", 0, 0, 0);
    add(&b, "op {r:double}", 0, 0, 0);
    assert_refused(&b, 1,
                   "instruction 1 (op %0) in block entry: %0 must be of class double here, but %0 "
                   "is of class gpr");
}

TEST(bad_operands_are_refused)
{
    builder twice = start(arena, 1), early = start(arena, 1), unknown = start(arena, 1),
            marked = start(arena, 2);
    add(&twice, "op {w:gpr}, {w:gpr}", 0, 0, 0);
    assert_refused(&twice, 0, "writes %0 twice");
    add(&early, "op {e:gpr}, {r:gpr}", 0, 0, 0);
    assert_refused(&early, 0, "written early");
    add(&unknown, "op {w:gpr}", 0, 7, 0);
    assert_refused(&unknown, 0, "no value 7");
    add(&marked, "op {w:gpr}, {r:gpr}", 0, 0, 1)->traits |= SW_RECOMPUTABLE;
    assert_refused(&marked, 0, "reads only constant registers");
}

TEST(bad_blocks_and_edges_are_refused)
{
    builder late = start(arena, 0), astray = start(arena, 0), negative = start(arena, 0);
    add(&late, "op", SW_BRANCH, 0, 0);
    add(&late, "op", 0, 0, 0);
    assert_refused(&late, 1, "only a branch may follow a branch");
    sw_add_edge(astray.function, (sw_edge){.to = 3, .instruction = SW_NONE});
    assert_refused(&astray, SW_NONE, "block 3");
    sw_add_block(negative.function, "cold", -1);
    assert_refused(&negative, SW_NONE, "block cold: its frequency");
}

TEST(a_block_that_goes_on_ends_in_a_branch)
{
    builder b = start(arena, 0);
    add(&b, "op", 0, 0, 0);
    sw_add_edge(b.function,
                (sw_edge){.to = sw_add_block(b.function, NULL, 1), .instruction = SW_NONE});
    assert_true(sw_finish_function(b.function, NULL, &b.error));
    assert_int_equal(b.function->instructions.count, 3);
    assert_int_equal(sw_instruction_count(b.function), 1);
    assert_int_equal(b.function->edges.items[0].instruction, 1);
}

TEST(only_paths_from_a_load_exclusive_to_its_store_are_exclusive)
{
    const sw_function *function = draw(arena, test_machine(arena, 4),
                                       "load: %a = ldex; branch -> store out; store: op; stex; "
                                       "branch -> load out; out: return")
                                      .function;
    const bool expected[] = {false, true, true, true, false, false};
    for (size_t i = 0; i < SW_COUNT(expected); i++)
        assert_int_equal((function->instructions.items[i].traits & SW_EXCLUSIVE) != 0, expected[i]);
    for (uint32_t e = 0; e < function->edges.count; e++)
        assert_int_equal(function->edges.items[e].exclusive, function->edges.items[e].to == 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ARENA_TEST(a_class_is_what_all_operands_allow),
        ARENA_TEST(classes_that_clash_are_named),
        ARENA_TEST(bad_operands_are_refused),
        ARENA_TEST(bad_blocks_and_edges_are_refused),
        ARENA_TEST(a_block_that_goes_on_ends_in_a_branch),
        ARENA_TEST(only_paths_from_a_load_exclusive_to_its_store_are_exclusive),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
