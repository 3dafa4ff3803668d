/* An allocator with a fault for the reducer to find. It keeps all values in memory, which is right
 * but slow; unless some instruction has an early result, and the option says what to do then. */
#include <spillway/allocator.h>

#include <signal.h>
#include <unistd.h>

static bool has_early_result(const sw_function *function)
{
    for (uint32_t o = 0; o < function->operands.count; o++)
        if (function->operands.items[o].role & SW_EARLY)
            return true;
    return false;
}

static bool allocate(const sw_problem *problem, sw_answer *answer)
{
    if (!has_early_result(problem->function))
        return true;
    if (sw_option_is(problem, "fault", "crash"))
        raise(SIGABRT);
    while (sw_option_is(problem, "fault", "hang"))
        pause();
    for (sw_value value = 0; value < problem->function->values.count; value++)
        if (sw_option_is(problem, "fault", "wrong"))
            sw_assign(answer, value, sw_choices(problem, value).items[0]);
    return true;
}

static const sw_option options[] = {{"fault", "none", "none|wrong|crash|hang", "what goes wrong"},
                                    {0}};

const sw_allocator sw_plugin = {SW_PLUGIN_VERSION, "careless", "has a fault", options, allocate};
