#include "kernels.h"

uint64_t hash(const uint64_t *data, uint64_t pairs, uint64_t seed);
double polynomial(const double *coefficients, const double *points, uint64_t count,
                  double (*filter)(double), double sum);
uint64_t distance(const uint8_t *a, const uint8_t *b, uint64_t vectors);
int64_t decimal(const int64_t *numbers, uint64_t count, int64_t bias);

static bool hash_is_right(void)
{
    enum { N = 12, SEED = 5 };
    const uint64_t prime1 = 0x9e3779b185ebca87, prime2 = 0xc2b2ae3d27d4eb4f;
    uint64_t data[N], left = SEED + prime1, right = SEED - prime2, largest = 0;
    for (int i = 0; i < N; i++) {
        data[i] = next_random() * prime1;
        largest = data[i] > largest ? data[i] : largest;
    }
    for (int i = 0; i < N; i += 2) {
        left += data[i] * prime2;
        right ^= (uint64_t)((__uint128_t)data[i + 1] * prime1 >> 64);
        left = left << 31 | left >> 33;
        right = right << 16 >> 16 | left << 48;
    }
    return hash(data, N / 2, SEED) == (left ^ right) + largest && hash(data, 0, SEED) == SEED;
}

/* It destroys what a callee may. */
static double halve(double x)
{
    __asm__ volatile(
        "li 3, 9; li 4, 9; li 5, 9; li 6, 9; li 7, 9; li 8, 9; mtfprd 0, 3; mtfprd 2, 3; "
        "mtfprd 3, 3; mtfprd 4, 3; mtfprd 5, 3" ::
            : "r3", "r4", "r5", "r6", "r7", "r8", "f0", "f2", "f3", "f4", "f5");
    return x / 2;
}

static bool polynomial_is_right(void)
{
    enum { N = 5, START = 7 };
    static const double c[] = {1, -2, 3, 4}, points[N] = {1, 2, -5, 0.5, 12};
    double sum = START;
    for (int i = 0; i < N; i++)
        sum += (((c[3] * points[i] + c[2]) * points[i] + c[1]) * points[i] + c[0]) / 2;
    return polynomial(c, points, N, halve, START) == sum;
}

static bool distance_is_right(void)
{
    enum { N = 48 };
    static _Alignas(16) uint8_t a[N + 1], b[N];
    uint64_t sum = 0;
    for (int i = 0; i < N; i++) {
        uint8_t x = a[i + 1] = (uint8_t)next_random(), y = b[i] = (uint8_t)next_random();
        sum += x > y ? x - y : y - x;
    }
    return distance(a + 1, b, N / 16) == sum;
}

/* The numbers are multiples of the bias, so the division is exact. */
static bool decimal_is_right(void)
{
    enum { N = 3, BIAS = 10 };
    static const int64_t numbers[N] = {1230, -20010, 1876540};
    int64_t sum = 0;
    for (int i = 0; i < N; i++)
        sum += numbers[i] * numbers[i] * (numbers[i] + BIAS);
    return decimal(numbers, N, BIAS) == sum / BIAS;
}

int first_wrong_kernel(void)
{
    return !hash_is_right()         ? 1
           : !polynomial_is_right() ? 2
           : !distance_is_right()   ? 3
           : !decimal_is_right()    ? 4
                                    : 0;
}
