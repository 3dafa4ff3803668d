/* The table of built-in allocators. A row here is all that the commands need. */
#include "allocators.h"

const sw_allocator *const sw_builtin_allocators[] = {
    /* Linear scan */

    /* Graph colouring */

    /* PBQP */

    /* Splitting by cost */
    &sw_split_allocator,

    NULL,
};
