#include "kernels.h"

uint32_t multiply(uint32_t *sum, const uint32_t *digits, uint32_t count, uint32_t factor);
uint32_t scramble(const uint32_t *state, uint32_t rounds);
void blend(uint8_t *out, const uint8_t *a, const uint8_t *b, const uint16_t *weights,
           uint32_t vectors);
uint32_t tweak(uint32_t word, uint32_t round);

static bool multiply_is_right(void)
{
    enum { N = 8 };
    uint32_t sum[N], digits[N], wanted[N], factor = next_random();
    uint64_t carry = 0;
    for (int i = 0; i < N; i++, carry >>= 32) {
        sum[i] = next_random();
        digits[i] = next_random();
        carry += (uint64_t)digits[i] * factor + sum[i];
        wanted[i] = (uint32_t)carry;
    }
    bool right = multiply(sum, digits, N, factor) == carry && multiply(sum, digits, 0, factor) == 0;
    for (int i = 0; i < N; i++)
        right &= sum[i] == wanted[i];
    return right;
}

/* It destroys what a callee may. */
uint32_t tweak(uint32_t word, uint32_t round)
{
    __asm__ volatile(
        "li 5, 9; li 6, 9; li 7, 9; li 8, 9; li 9, 9; li 10, 9; li 12, 9; mtcrf 0xc7, 5" ::
            : "r5", "r6", "r7", "r8", "r9", "r10", "r12", "cr0", "cr1", "cr5", "cr6", "cr7");
    return word * 2654435761U + round;
}

static bool scramble_is_right(uint32_t a, uint32_t b)
{
    enum { ROUNDS = 9 };
    uint32_t c = next_random(), d = next_random(), e = next_random(), f = next_random();
    uint32_t g = next_random(), h = next_random();
    const uint32_t state[] = {a, b, c, d, e, f, g, h}, flip = a < b ? 0 : UINT32_MAX;
    for (uint32_t round = ROUNDS; round > 0; round--) {
        a += e;
        b = (b ^ a) << 7 | (b ^ a) >> 25;
        c += 0x9e3779b9;
        d = (d & 0xffff00ff) | (c << 8 & 0xff00);
        e = f ^ tweak(d, round) ^ flip;
        f = g + b;
        g = h - c;
        h = (uint32_t)((int32_t)e >> 3);
    }
    return scramble(state, ROUNDS) == (((a ^ b) + (c ^ d)) ^ ((e ^ f) + (g ^ h)));
}

static bool blend_is_right(void)
{
    enum { N = 48 };
    static _Alignas(16) uint8_t a[N], b[N], out[N];
    static const _Alignas(16) uint16_t weights[8] = {100, 156};
    for (int i = 0; i < N; i++) {
        a[i] = (uint8_t)next_random();
        b[i] = (uint8_t)next_random();
    }
    blend(out, a, b, weights, N / 16);
    bool right = true;
    for (int i = 0; i < N; i++)
        right &= out[i] == (a[i] * weights[0] + b[i] * weights[1]) / 256;
    return right;
}

int first_wrong_kernel(void)
{
    bool scrambles = scramble_is_right(1, 2) && scramble_is_right(2, 1);
    return !multiply_is_right() ? 1 : !scrambles ? 2 : !blend_is_right() ? 3 : 0;
}
