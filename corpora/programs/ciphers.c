/* ChaCha20, Speck128 and SipHash: additions, rotations and exclusive ors on 32 and 64 bits. */
#include "support.h"

enum { SPECK_ROUNDS = 32, WORDS = 512 };

static inline void quarter_round(uint32_t *state, int first, int second, int third, int fourth)
{
    UNROLLED
    for (int half = 0; half < 2; half++) {
        state[first] += state[second];
        state[fourth] = rotate_left(state[fourth] ^ state[first], half ? 8 : 16);
        state[third] += state[fourth];
        state[second] = rotate_left(state[second] ^ state[third], half ? 7 : 12);
    }
}

void chacha_block(const uint32_t input[16], uint32_t output[16])
{
    uint32_t state[16];
    memcpy(state, input, sizeof state);
    for (int round = 0; round < 20; round += 2) {
        UNROLLED
        for (int i = 0; i < 4; i++)
            quarter_round(state, i, 4 + i, 8 + i, 12 + i);
        UNROLLED
        for (int i = 0; i < 4; i++)
            quarter_round(state, i, 4 + (i + 1) % 4, 8 + (i + 2) % 4, 12 + (i + 3) % 4);
    }
    for (int i = 0; i < 16; i++)
        output[i] = state[i] + input[i];
}

void chacha_apply(const uint32_t key[8], uint64_t *words, int count)
{
    uint32_t input[16] = {0x61707865, 0x3320646e, 0x79622d32, 0x6b206574}, stream[16];
    memcpy(input + 4, key, 32);
    for (int start = 0; start < count; start += 8, input[12]++) {
        chacha_block(input, stream);
        for (int i = 0; i < 8 && start + i < count; i++)
            words[start + i] ^= (uint64_t)stream[2 * i + 1] << 32 | stream[2 * i];
    }
}

static inline void speck_round(uint64_t *high, uint64_t *low, uint64_t key)
{
    *high = (rotate_left_wide(*high, 56) + *low) ^ key;
    *low = rotate_left_wide(*low, 3) ^ *high;
}

void speck_expand(uint64_t high, uint64_t low, uint64_t keys[SPECK_ROUNDS])
{
    for (int round = 0; round < SPECK_ROUNDS; round++) {
        keys[round] = low;
        speck_round(&high, &low, round);
    }
}

/* Encrypts eight blocks side by side, to hide the latency of a round. */
void speck_encrypt_eight(const uint64_t keys[SPECK_ROUNDS], uint64_t *restrict words)
{
    for (int round = 0; round < SPECK_ROUNDS; round++) {
        UNROLLED
        for (int i = 0; i < 16; i += 2)
            speck_round(&words[i + 1], &words[i], keys[round]);
    }
}

void speck_decrypt(const uint64_t keys[SPECK_ROUNDS], uint64_t block[2])
{
    uint64_t low = block[0], high = block[1];
    for (int round = SPECK_ROUNDS - 1; round >= 0; round--) {
        low = rotate_left_wide(low ^ high, 61);
        high = rotate_left_wide((high ^ keys[round]) - low, 8);
    }
    block[0] = low;
    block[1] = high;
}

static inline void sip_rounds(uint64_t state[4], int count)
{
    for (int half = 0; half < 2 * count; half++) {
        uint64_t first = state[0] + state[1], second = state[2] + state[3];
        state[1] = rotate_left_wide(state[1], half & 1 ? 17 : 13) ^ first;
        state[3] = rotate_left_wide(state[3], half & 1 ? 21 : 16) ^ second;
        state[0] = second;
        state[2] = rotate_left_wide(first, 32);
    }
}

uint64_t siphash(uint64_t low, uint64_t high, const uint64_t *words, int count)
{
    uint64_t state[4] = {low ^ 0x736f6d6570736575, high ^ 0x646f72616e646f6d,
                         low ^ 0x6c7967656e657261, high ^ 0x7465646279746573};
    for (int i = 0; i <= count; i++) {
        uint64_t word = i < count ? words[i] : (uint64_t)count << 59;
        state[3] ^= word;
        sip_rounds(state, 2);
        state[0] ^= word;
    }
    state[2] ^= 0xff;
    sip_rounds(state, 4);
    return state[0] ^ state[1] ^ state[2] ^ state[3];
}

int main(void)
{
    static uint64_t plain[WORDS], secret[WORDS], keys[SPECK_ROUNDS];
    const uint64_t low = 0x0706050403020100, high = 0x0f0e0d0c0b0a0908;
    const uint32_t zero_key[8] = {0};
    CHECK(siphash(low, high, plain, 0) == 0x726fdb47dd0e0e31);
    chacha_apply(zero_key, plain, WORDS);
    CHECK(plain[0] == 0x903df1a0ade0b876);
    print_checksum("chacha", mix_wide(0, siphash(low, high, plain, WORDS)));

    plain[0] = 0x7469206564616d20;
    plain[1] = 0x6c61766975716520;
    memcpy(secret, plain, sizeof plain);
    speck_expand(high, low, keys);
    for (int i = 0; i < WORDS; i += 16)
        speck_encrypt_eight(keys, secret + i);
    CHECK(secret[1] == 0xa65d985179783265);
    print_checksum("speck", mix_wide(0, siphash(low, high, secret, WORDS)));
    for (int i = 0; i < WORDS; i += 2)
        speck_decrypt(keys, secret + i);
    CHECK(memcmp(secret, plain, sizeof plain) == 0);
    return 0;
}
