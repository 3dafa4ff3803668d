/* ARM's integer instructions. */
#include "arm32.h"

// clang-format off
const sw_vocabulary sw_arm32_vocabularies[] = {
    {"cond",  "eq|ne|cs|hs|cc|lo|mi|pl|vs|vc|hi|ls|ge|lt|gt|le"},
    {"shift", "lsl|lsr|asr|ror"},
    END
};

const sw_choice_row sw_arm32_choices[] = {
    {"<if>",  "",       ""},
    {"<if>",  ".if",    "{cond}", "r:cpsr", .predicated = true},
    {"<s>",   "",       ""},
    {"<s>",   "s",      "s",      "w:cpsr"},
    {"<op2>", "",       "{r:gpr}"},
    {"<op2>", ".imm",   "#{rot8}"},
    END
};

const sw_form_row sw_arm32_integer_forms[] = {
    {"mov", "mov {w:gpr}, {r:gpr}", NULL, SW_MOVE},
    {"add sub rsb and orr eor bic", "<op><s><if> {w:gpr}, {r:gpr}, <op2>"},
    {"cmp cmn tst teq", "<op><if> {r:gpr}, <op2>", "w:cpsr"},
    {"b",   "b<if> {label}", NULL, SW_BRANCH | SW_BARRIER},
    {"bl",  "bl {symbol}", "w:lr", SW_CALL},
    {"blx", "blx {r:gpr}", "w:lr", SW_CALL},
    {"ret", "bx lr", "r:lr", SW_BRANCH | SW_BARRIER | SW_RETURN},
    END
};
