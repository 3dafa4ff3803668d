/* Formats integers, reals and strings with stb_sprintf. */
#include "../../corpora/programs/support.h"

#define STB_SPRINTF_IMPLEMENTATION
#define STB_SPRINTF_NOUNALIGNED /* Hexagon traps on unaligned words. */
#include <stb/stb_sprintf.h>

int main(void)
{
    static const char *const words[] = {"", "weir", "spillway", "a rather longer piece of text"};
    char text[256];
    uint32_t seed = 0x2545f491, integers = 0, reals = 0, strings = 0;
    stbsp_snprintf(text, sizeof text, "%5d|%-4s|%#x|%.3f|%e", -42, "ab", 255, 3.14159, 1250.0);
    CHECK(strcmp(text, "  -42|ab  |0xff|3.142|1.250000e+03") == 0);
    for (int i = 0; i < 600; i++) {
        int number = (int)random_next(&seed) >> i % 31;
        long long wide = (long long)number * random_next(&seed);
        double real = (double)wide / (1 + (random_next(&seed) >> i % 29));
        int length = stbsp_snprintf(text, sizeof text, "%d %+12d %08x %#o %lld %llX", number,
                                    number, number, number, wide, wide);
        integers = mix(integers, checksum_bytes((uint8_t *)text, length));
        length = stbsp_snprintf(text, sizeof text, "%f %.*e %g %a", real, i % 12, real, real, real);
        reals = mix(reals, checksum_bytes((uint8_t *)text, length));
        length = stbsp_snprintf(text, sizeof text, "%*s|%-12.*s|%c", i % 40, words[i % 4], i % 9,
                                words[i / 4 % 4], 'a' + i % 26);
        strings = mix(strings, checksum_bytes((uint8_t *)text, length));
    }
    print_checksum("integers", integers);
    print_checksum("reals", reals);
    print_checksum("strings", strings);
    return 0;
}
