#ifndef SPILLWAY_HEXAGON_H
#define SPILLWAY_HEXAGON_H

#include "target_table.h"

extern const sw_choice_row sw_hexagon_choices[];
extern const sw_form_row sw_hexagon_scalar_forms[], sw_hexagon_memory_forms[],
    sw_hexagon_vector_forms[];

#endif
