/* A plug-in that goes wrong in the way that its option says, but only in the function "sum". */
#include <spillway/allocator.h>

#include <signal.h>
#include <string.h>
#include <unistd.h>

#ifndef VERSION
#define VERSION SW_PLUGIN_VERSION
#endif

#ifdef ON_LOAD
__attribute__((constructor)) static void on_load(void)
{
    ON_LOAD;
}
#endif

static bool allocate(const sw_problem *problem, sw_answer *answer)
{
    if (strcmp(problem->function->name, "sum") != 0)
        return true;
    if (sw_option_is(problem, "how", "crash"))
        raise(SIGABRT);
    while (sw_option_is(problem, "how", "hang"))
        pause();
    if (sw_option_is(problem, "how", "nonsense"))
        sw_assign(answer, 1000000, 1000000);
    for (sw_value v = 0;
         sw_option_is(problem, "how", "wrong") && v < problem->function->values.count; v++)
        sw_assign(answer, v, sw_choices(problem, v).items[2]);
    return !sw_option_is(problem, "how", "refuse") || sw_fail(&answer->error, "not today");
}

static const sw_option options[] = {
    {"how", "well", "well|crash|hang|nonsense|wrong|refuse", "how to behave"},
    {0},
};

const sw_allocator sw_plugin = {VERSION, "misbehaving", "for tests", options, allocate};
