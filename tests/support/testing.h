/* cmocka, with the headers that it wants first. */
#ifndef TESTS_TESTING_H
#define TESTS_TESTING_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include <spillway/base.h>

/* Declares a test that gets an arena of its own; list it in main with ARENA_TEST(name). */
#define TEST(name)                       \
    static void name(sw_arena *arena);   \
    static void run_##name(void **state) \
    {                                    \
        name(*state);                    \
    }                                    \
    static void name(__attribute__((unused)) sw_arena *arena)
#define ARENA_TEST(name) {#name, run_##name, open_test_arena, close_test_arena, NULL}

int open_test_arena(void **state);
int close_test_arena(void **state);
void assert_contains(const char *text, const char *part);

#endif
