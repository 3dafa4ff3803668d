/* Multiple-precision arithmetic: Montgomery powers, the field of 2^255 - 19, and digits of pi. */
#include "support.h"

enum { LIMBS = 8, FIELD_LIMBS = 10, LONG_LIMBS = 60 };

uint32_t add(uint32_t *sum, const uint32_t *addend, int count)
{
    uint64_t carry = 0;
    for (int i = 0; i < count; i++, carry >>= 32)
        sum[i] = (uint32_t)(carry += (uint64_t)sum[i] + addend[i]);
    return (uint32_t)carry;
}

void subtract(uint32_t *difference, const uint32_t *subtrahend, int count)
{
    uint64_t borrow = 0;
    for (int i = 0; i < count; i++, borrow >>= 63)
        difference[i] = (uint32_t)(borrow = (uint64_t)difference[i] - subtrahend[i] - borrow);
}

int compare(const uint32_t *left, const uint32_t *right, int count)
{
    while (count--)
        if (left[count] != right[count])
            return left[count] < right[count] ? -1 : 1;
    return 0;
}

void multiply_small(uint32_t *number, uint32_t factor, int count)
{
    uint64_t carry = 0;
    for (int i = 0; i < count; i++, carry >>= 32)
        number[i] = (uint32_t)(carry += (uint64_t)number[i] * factor);
}

void divide_small(uint32_t *quotient, const uint32_t *number, uint32_t divisor, int count)
{
    for (uint64_t remainder = 0; count--; remainder %= divisor) {
        remainder = remainder << 32 | number[count];
        quotient[count] = (uint32_t)(remainder / divisor);
    }
}

void montgomery_multiply(uint32_t *result, const uint32_t *left, const uint32_t *right,
                         const uint32_t *modulus, uint32_t inverse)
{
    uint32_t sum[LIMBS + 1] = {0};
    for (int i = 0; i < LIMBS; i++) {
        uint32_t multiple = (sum[0] + left[i] * right[0]) * inverse;
        uint64_t product = 0, reduced = 0;
        UNROLLED
        for (int j = 0; j < LIMBS; j++) {
            product = (product >> 32) + (uint64_t)left[i] * right[j] + sum[j];
            reduced = (reduced >> 32) + (uint64_t)multiple * modulus[j] + (uint32_t)product;
            if (j)
                sum[j - 1] = (uint32_t)reduced;
        }
        uint64_t top = (product >> 32) + (reduced >> 32) + sum[LIMBS];
        sum[LIMBS - 1] = (uint32_t)top;
        sum[LIMBS] = (uint32_t)(top >> 32);
    }
    memcpy(result, sum, LIMBS * sizeof *sum);
    if (sum[LIMBS] || compare(result, modulus, LIMBS) >= 0)
        subtract(result, modulus, LIMBS);
}

/* Fermat's test: a prime modulus raises every base to itself. */
bool is_probable_prime(const uint32_t *modulus, const uint32_t *base)
{
    uint32_t inverse = modulus[0], power[LIMBS] = {1};
    for (int i = 0; i < 4; i++)
        inverse *= 2 - inverse * modulus[0];
    for (int bit = 0; bit < 32 * LIMBS; bit++)
        if (add(power, power, LIMBS) || compare(power, modulus, LIMBS) >= 0)
            subtract(power, modulus, LIMBS);
    for (int bit = 32 * LIMBS - 1; bit >= 0; bit--) {
        montgomery_multiply(power, power, power, modulus, -inverse);
        if (modulus[bit / 32] >> bit % 32 & 1)
            montgomery_multiply(power, power, base, modulus, -inverse);
    }
    return compare(power, base, LIMBS) == 0;
}

/* Limbs hold 26 and 25 bits in turn, so that sums of products fit in 64 bits. */
static inline __attribute__((always_inline)) void
field_product(uint32_t *result, const uint32_t *left, const uint32_t *right)
{
    uint64_t sums[FIELD_LIMBS] = {0}, carry = 0;
    UNROLLED
    for (int i = 0; i < FIELD_LIMBS; i++) {
        UNROLLED
        for (int j = 0; j < FIELD_LIMBS; j++) {
            uint32_t wrapped = i + j < FIELD_LIMBS ? right[j] : 19 * right[j];
            sums[(i + j) % FIELD_LIMBS] += (uint64_t)(left[i] << (i & j & 1)) * wrapped;
        }
    }
    UNROLLED
    for (int i = 0; i < 2 * FIELD_LIMBS; i++) {
        int limb = i % FIELD_LIMBS, width = 26 - i % 2;
        sums[limb] += limb ? carry : 19 * carry;
        carry = sums[limb] >> width;
        result[limb] = (uint32_t)(sums[limb] &= (1u << width) - 1);
    }
    result[0] += (uint32_t)(19 * carry);
}

void field_multiply(uint32_t *result, const uint32_t *left, const uint32_t *right)
{
    field_product(result, left, right);
}

void field_square(uint32_t *number)
{
    field_product(number, number, number);
}

/* Raises to the power 2^255 - 21, whose only clear bits are 2 and 4. */
void field_invert(uint32_t *result, const uint32_t *number)
{
    memcpy(result, number, FIELD_LIMBS * sizeof *number);
    for (int bit = 253; bit >= 0; bit--) {
        field_square(result);
        if (bit != 2 && bit != 4)
            field_multiply(result, result, number);
    }
}

/* Adds or subtracts factor * arctan(1 / base); the top limb is the integer part. */
void add_arctangent(uint32_t *sum, uint32_t factor, uint32_t base, bool negative)
{
    uint32_t power[LONG_LIMBS] = {[LONG_LIMBS - 1] = factor * base}, term[LONG_LIMBS];
    for (uint32_t odd = 1; odd < 200; odd += 2, negative = !negative) {
        divide_small(power, power, base * base, LONG_LIMBS);
        divide_small(term, power, odd, LONG_LIMBS);
        if (negative)
            subtract(sum, term, LONG_LIMBS);
        else
            add(sum, term, LONG_LIMBS);
    }
}

int main(void)
{
    uint32_t modulus[LIMBS] = {~18u, ~0u, ~0u, ~0u, ~0u, ~0u, ~0u, ~0u >> 1};
    uint32_t number[FIELD_LIMBS], inverse[FIELD_LIMBS], product[FIELD_LIMBS], seed = 3;
    for (int i = 0; i < FIELD_LIMBS; i++)
        number[i] = random_next(&seed) >> 7;
    CHECK(is_probable_prime(modulus, number));
    modulus[0] += 2;
    CHECK(!is_probable_prime(modulus, number));
    field_invert(inverse, number);
    field_multiply(product, number, inverse);
    field_multiply(product, product, number);
    CHECK(compare(product, number, FIELD_LIMBS) == 0);
    print_checksum("inverse", mix(inverse[0], inverse[9]));

    uint32_t pi[LONG_LIMBS] = {0};
    uint8_t digits[120];
    add_arctangent(pi, 16, 5, false);
    add_arctangent(pi, 4, 239, true);
    for (int i = 0; i < COUNT(digits); i++) {
        digits[i] = (uint8_t)('0' + pi[LONG_LIMBS - 1]);
        pi[LONG_LIMBS - 1] = 0;
        multiply_small(pi, 10, LONG_LIMBS);
    }
    CHECK(memcmp(digits, "314159265358979323846264338327", 30) == 0);
    print_checksum("pi", checksum_bytes(digits, COUNT(digits)));
    return 0;
}
