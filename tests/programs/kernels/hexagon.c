#include "kernels.h"

uint64_t correlate(const int32_t *a, const int32_t *b, uint32_t count);
uint32_t classify(uint32_t *numbers, uint32_t count);
void sharpen(uint32_t *out, const uint32_t *a, const uint32_t *b, uint32_t vectors);
uint32_t stir(uint32_t x, uint32_t factor);

static bool correlate_is_right(void)
{
    enum { N = 11 };
    int32_t a[N], b[N];
    uint64_t cross = 0, own = 0, check = 0x123456789abcdef;
    for (int i = 0; i < N; i++) {
        a[i] = (int32_t)next_random();
        b[i] = (int32_t)next_random();
        cross += (uint64_t)((int64_t)a[i] * b[i]);
        own += (uint64_t)((int64_t)a[i] * a[i]);
        check = (check << 5 | check >> 59) ^ ((uint64_t)a[i] << 32 | (uint32_t)b[i]);
    }
    own = ((own >> 32) + check) << 32 | (uint32_t)(own + (check >> 32));
    return correlate(a, b, N) == cross - own;
}

/* It destroys the predicates, as a callee may. */
uint32_t stir(uint32_t x, uint32_t factor)
{
    __asm__ volatile("p3:0 = %0" : : "r"(x) : "p0", "p1", "p2", "p3");
    return x * factor + 1;
}

static bool classify_is_right(void)
{
    enum { N = 40 };
    uint32_t numbers[N + 1], wanted[N + 1], score = 0;
    for (int i = 0; i <= N; i++)
        wanted[i] = numbers[i] = next_random();
    for (uint32_t i = 0; i < N; i++) {
        uint32_t x = wanted[i];
        bool rising = (int32_t)score < (int32_t)x;
        score = stir(score, 77) + ((int32_t)x < 0) + (x & 1 ? 0 : 2000);
        score = x > 1000000000 ? score ^ x : score;
        score = x & 6 ? score : wanted[i + 1];
        wanted[i] = rising ? score : x;
        score += (x >> 17 & 1 ? 5U : -3U) * (N - i);
    }
    bool right = classify(numbers, N) == score && classify(numbers, 0) == 0;
    for (int i = 0; i < N; i++)
        right &= numbers[i] == wanted[i];
    return right;
}

static bool sharpen_is_right(void)
{
    enum { VECTORS = 3, N = 32 * VECTORS, BIAS = 1000 };
    static _Alignas(128) uint32_t a[N], b[N], out[N];
    for (int i = 0; i < N; i++) {
        a[i] = next_random();
        b[i] = next_random();
    }
    sharpen(out, a, b, VECTORS);
    bool right = true;
    for (int i = 0; i < N; i++) {
        int32_t x = (int32_t)a[i], y = (int32_t)b[i], gap = (int32_t)(a[i] - b[i]);
        uint32_t sum = x > y ? a[i] : b[i];
        sum += gap > BIAS ? (uint32_t)gap : 0;
        sum += a[i] > b[i] ? 0 : BIAS;
        sum += x > BIAS ? (uint32_t)((int16_t)x + (int16_t)y) : 0;
        sum += y > BIAS ? (uint32_t)((x >> 16) + (y >> 16)) : 0;
        right &= out[i] == sum;
    }
    return right;
}

int first_wrong_kernel(void)
{
    return !correlate_is_right() ? 1 : !classify_is_right() ? 2 : !sharpen_is_right() ? 3 : 0;
}
