/* The table of commands, in the order in which `spillway --help` shows them. */
#include "cli.h"

/* Allocating */

/* Getting functions */

/* Real programs */

/* Looking */

/* Testing allocators */

const sw_command *const sw_commands[] = {
    /* Allocating */

    /* Getting functions */

    /* Real programs */

    /* Looking */

    /* Testing allocators */

    NULL,
};
