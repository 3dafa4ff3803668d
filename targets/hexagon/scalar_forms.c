/* Hexagon's arithmetic and control instructions. */
#include "hexagon.h"

// clang-format off
const sw_choice_row sw_hexagon_choices[] = {END};

const sw_form_row sw_hexagon_scalar_forms[] = {
    {"A2_tfr",    "{w:int} = {r:int}", NULL, SW_MOVE},
    {"A2_add",    "{w:int} = add({r:int},{r:int})"},
    {"J2_jump",   "jump {label}", NULL, SW_BRANCH | SW_BARRIER},
    {"J2_call",   "call {symbol}", "w:r31", SW_CALL},
    {"J2_callr",  "callr {r:int}", "w:r31", SW_CALL},
    {"PS_jmpret", "jumpr r31", "r:r31", SW_BRANCH | SW_BARRIER | SW_RETURN},
    END
};
