#include "kernels.h"

void multiply(uint32_t *out, const uint32_t *a, const uint32_t *b, uint32_t n);
uint64_t tally(uint64_t *total, const uint64_t *numbers, uint32_t count);
float transform(float *points, const float *matrix, uint32_t count, float limit);
uint32_t fibonacci(uint32_t n, uint32_t seed);
float weigh(float x);

static bool multiply_is_right(void)
{
    enum { N = 5 };
    static uint32_t a[N], b[N], out[2 * N], wanted[2 * N];
    for (int i = 0; i < N; i++) {
        a[i] = next_random();
        b[i] = next_random();
    }
    for (int i = 0; i < N; i++) {
        uint64_t carry = 0;
        for (int j = 0; j < N; j++, carry >>= 32) {
            carry += (uint64_t)a[i] * b[j] + wanted[i + j];
            wanted[i + j] = (uint32_t)carry;
        }
        wanted[i + N] = (uint32_t)carry;
    }
    multiply(out, a, b, N);
    bool right = true;
    for (int i = 0; i < 2 * N; i++)
        right &= out[i] == wanted[i];
    return right;
}

static bool tally_is_right(void)
{
    enum { N = 9 };
    uint64_t numbers[N], total = 0x1ffffffff, sum = total, best = 0;
    for (int i = 0; i < N; i++) {
        numbers[i] = (uint64_t)(next_random() % 3) << 32 | next_random();
        sum += numbers[i];
        best = numbers[i] > best ? numbers[i] : best;
    }
    return tally(&total, numbers, N) == best && total == sum;
}

/* It destroys what a callee may. */
float weigh(float x)
{
    __asm__ volatile("vmov.i8 q1, #9; vmov.i8 q2, #9; vmov.i8 q3, #9; vmov.i8 q8, #9; "
                     "mov r0, #9; mov r1, #9; mov r2, #9; mov r3, #9" ::
                         : "q1", "q2", "q3", "q8", "r0", "r1", "r2", "r3");
    return 2 * x + 1;
}

static bool transform_is_right(void)
{
    enum { N = 6, LIMIT = 90 };
    float matrix[16], points[4 * N], wanted[4 * N], sum = 0;
    for (int i = 0; i < 16; i++)
        matrix[i] = (float)(next_random() % 8);
    for (int i = 0; i < 4 * N; i++)
        points[i] = (float)(next_random() % 12);
    for (int i = 0; i < 4 * N; i++) {
        float x = 0;
        for (int k = 0; k < 4; k++)
            x += matrix[4 * k + i % 4] * points[i - i % 4 + k];
        wanted[i] = x > LIMIT ? LIMIT : x;
        sum += i % 4 == 3 ? weigh(wanted[i - 3] + wanted[i]) : 0;
    }
    bool right = transform(points, matrix, N, LIMIT) == sum;
    for (int i = 0; i < 4 * N; i++)
        right &= points[i] == wanted[i];
    return right;
}

static bool fibonacci_is_right(void)
{
    enum { N = 20, SEED = 12345 };
    uint32_t a = SEED, b = 1, c = 100000;
    for (uint32_t i = N;; i--) {
        uint32_t next = (a + (b >> 7 | b << 25)) ^ c >> i;
        if (i == 1)
            return fibonacci(N, SEED) == a - next && fibonacci(0, SEED) == SEED;
        a = b;
        b = c;
        c = next;
    }
}

int first_wrong_kernel(void)
{
    return !multiply_is_right()    ? 1
           : !tally_is_right()     ? 2
           : !transform_is_right() ? 3
           : !fibonacci_is_right() ? 4
                                   : 0;
}
