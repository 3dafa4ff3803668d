/* VFP and NEON. */
#include "arm32.h"

// clang-format off
const sw_form_row sw_arm32_vector_forms[] = {
    {"vadd.f64", "<op> {w:dpr}, {r:dpr}, {r:dpr}"},
    END
};
