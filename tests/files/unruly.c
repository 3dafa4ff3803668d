/* A plug-in that spills everything, and misbehaves as it is told on the function named "second". */
#include <spillway/allocator.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static bool allocate(const sw_problem *problem, sw_answer *answer)
{
    if (strcmp(problem->function->name, "second") != 0)
        return true;
    if (sw_option_is(problem, "fault", "crash"))
        abort();
    if (sw_option_is(problem, "fault", "exit"))
        exit(0);
    if (sw_option_is(problem, "fault", "print"))
        puts("rubbish");
    /* Hangs, unless a test has said to go on. */
    while (sw_option_is(problem, "fault", "hang") && !getenv("UNRULY_GO_ON"))
        sleep(1);
    if (sw_option_is(problem, "fault", "wrong"))
        for (sw_value value = 0; value < problem->function->values.count; value++)
            sw_assign(answer, value, sw_choices(problem, value).items[0]);
    return !sw_option_is(problem, "fault", "refuse") || sw_fail(&answer->error, "not today");
}

static const sw_option options[] = {
    {"fault", "none", "none|crash|exit|print|hang|wrong|refuse", "what to do wrong"},
    {0},
};

const sw_allocator sw_plugin = {SW_PLUGIN_VERSION, "unruly", "misbehaves", options, allocate};
