/* Hashes messages of many lengths with each xxHash function, at once and in pieces. */
#include "../../corpora/programs/support.h"

#define XXH_STATIC_LINKING_ONLY
#define XXH_IMPLEMENTATION
#include <xxhash.h>

static void check_streaming(const uint8_t *message, int length, uint32_t seed)
{
    static XXH32_state_t narrow;
    static XXH64_state_t wide;
    static XXH3_state_t newest;
    XXH32_reset(&narrow, seed);
    XXH64_reset(&wide, seed);
    XXH3_128bits_reset_withSeed(&newest, seed);
    for (int done = 0, piece = 1; done < length; done += piece) {
        piece = clamp(3 * piece, 1, length - done);
        XXH32_update(&narrow, message + done, piece);
        XXH64_update(&wide, message + done, piece);
        XXH3_128bits_update(&newest, message + done, piece);
    }
    CHECK(XXH32_digest(&narrow) == XXH32(message, length, seed));
    CHECK(XXH64_digest(&wide) == XXH64(message, length, seed));
    CHECK(XXH128_isEqual(XXH3_128bits_digest(&newest), XXH128(message, length, seed)));
}

int main(void)
{
    static uint8_t message[20000];
    uint32_t seed = 0x2545f491, narrow = 0, wide = 0, newest = 0, widest = 0;
    CHECK(XXH32("", 0, 0) == 0x02cc5d05 && XXH64("", 0, 0) == 0xef46db3751d8e999);
    random_bytes(&seed, message, COUNT(message));
    for (int length = 0; length < COUNT(message) - 8; length += 1 + length / 8) {
        const uint8_t *start = message + length % 8;
        check_streaming(start, length, narrow);
        narrow = XXH32(start, length, narrow);
        wide = mix_wide(wide, XXH64(start, length, wide));
        newest = mix_wide(newest, XXH3_64bits_withSeed(start, length, newest));
        widest = mix_wide(widest, XXH3_128bits(start, length).high64);
    }
    print_checksum("xxh32", narrow);
    print_checksum("xxh64", wide);
    print_checksum("xxh3", newest);
    print_checksum("xxh128", widest);
    return 0;
}
