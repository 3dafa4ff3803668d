#include "testing.h"

#include <stdlib.h>
#include <string.h>

int open_test_arena(void **state)
{
    *state = calloc(1, sizeof(sw_arena));
    return *state == NULL;
}

int close_test_arena(void **state)
{
    sw_arena_free(*state);
    free(*state);
    return 0;
}

void assert_contains(const char *text, const char *part)
{
    if (!strstr(text, part))
        fail_msg("\"%s\" does not contain \"%s\"", text, part);
}
