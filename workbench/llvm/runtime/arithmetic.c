/* The operations for which Hexagon has no instruction: division and square roots.
 *
 * Floating-point results are rounded to nearest, as the other targets' hardware rounds them.
 */
#include "runtime.h"

/* Long division, a step for each bit of the quotient. Division by zero gives zero. */
#define DEFINE_DIVISION(mode, unsigned_type, signed_type, leading_zeros)                       \
    static inline unsigned_type divide_##mode(unsigned_type *rest, unsigned_type divisor)      \
    {                                                                                          \
        unsigned_type quotient = 0;                                                            \
        if (!divisor || divisor > *rest)                                                       \
            return 0;                                                                          \
        for (int shift = leading_zeros(divisor) - leading_zeros(*rest); shift >= 0; shift--) { \
            bool fits = *rest >= divisor << shift;                                             \
            *rest -= fits ? divisor << shift : 0;                                              \
            quotient = 2 * quotient + fits;                                                    \
        }                                                                                      \
        return quotient;                                                                       \
    }                                                                                          \
    static inline unsigned_type negate_##mode(unsigned_type value, bool condition)             \
    {                                                                                          \
        return condition ? -value : value;                                                     \
    }                                                                                          \
    WEAK unsigned_type __hexagon_udiv##mode##3(unsigned_type dividend, unsigned_type divisor)  \
    {                                                                                          \
        return divide_##mode(&dividend, divisor);                                              \
    }                                                                                          \
    WEAK unsigned_type __hexagon_umod##mode##3(unsigned_type dividend, unsigned_type divisor)  \
    {                                                                                          \
        divide_##mode(&dividend, divisor);                                                     \
        return dividend;                                                                       \
    }                                                                                          \
    WEAK signed_type __hexagon_div##mode##3(signed_type dividend, signed_type divisor)         \
    {                                                                                          \
        unsigned_type rest = negate_##mode(dividend, dividend < 0);                            \
        unsigned_type quotient = divide_##mode(&rest, negate_##mode(divisor, divisor < 0));    \
        return negate_##mode(quotient, (dividend < 0) != (divisor < 0));                       \
    }                                                                                          \
    WEAK signed_type __hexagon_mod##mode##3(signed_type dividend, signed_type divisor)         \
    {                                                                                          \
        unsigned_type rest = negate_##mode(dividend, dividend < 0);                            \
        divide_##mode(&rest, negate_##mode(divisor, divisor < 0));                             \
        return negate_##mode(rest, dividend < 0);                                              \
    }

DEFINE_DIVISION(si, uint32_t, int32_t, __builtin_clz)
DEFINE_DIVISION(di, uint64_t, int64_t, __builtin_clzll)

/* Rounds digits * 2^exponent. Inexact digits need at least 55 bits, with the lowest one set. */
static double round_double(uint64_t sign, uint64_t digits, int exponent)
{
    int shift = __builtin_clzll(digits), field = exponent - shift + 63 + 1023;
    int dropped = field > 0 ? 11 : 12 - field;
    if (field >= 0x7ff)
        return double_of(sign | bits_of(__builtin_inf()));
    if (dropped > 64)
        return double_of(sign);
    digits <<= shift;
    uint64_t kept = dropped < 64 ? digits >> dropped : 0, rest = digits << (64 - dropped);
    kept += rest > SIGN_BIT || (rest == SIGN_BIT && kept & 1);
    return double_of(sign | (kept + (field > 0 ? (uint64_t)(field - 1) << 52 : 0)));
}

static bool is_ordinary(double value)
{
    return value != 0 && __builtin_isfinite(value);
}

WEAK double __hexagon_divdf3(double dividend, double divisor)
{
    uint64_t sign = (bits_of(dividend) ^ bits_of(divisor)) & SIGN_BIT, quotient = 0;
    if (!is_ordinary(dividend) || !is_ordinary(divisor)) {
        double top = __builtin_fabs(dividend), bottom = __builtin_fabs(divisor);
        if (!__builtin_islessgreater(top, bottom))
            return __builtin_nan("");
        return double_of(sign | (top > bottom ? bits_of(__builtin_inf()) : 0));
    }
    int upper, lower;
    uint64_t rest = split_double(dividend, &upper), step = split_double(divisor, &lower);
    for (int bit = 0; bit <= 56; bit++) {
        bool fits = rest >= step;
        quotient = 2 * quotient + fits;
        rest = 2 * (fits ? rest - step : rest);
    }
    return round_double(sign, quotient | (rest != 0), upper - lower - 56);
}
ALIAS(__hexagon_fast_divdf3, __hexagon_divdf3);

WEAK double __hexagon_sqrtdf2(double value)
{
    if (value < 0)
        return __builtin_nan("");
    if (!is_ordinary(value))
        return value;
    int exponent;
    uint64_t digits = split_double(value, &exponent), root = 0, rest = 0;
    digits <<= 10 + (exponent & 1);
    for (int bit = 0; bit < 56; bit++, digits <<= 2) {
        rest = rest << 2 | digits >> 62;
        bool fits = rest > 4 * root;
        rest -= fits ? 4 * root + 1 : 0;
        root = 2 * root + fits;
    }
    return round_double(0, root | (rest != 0), (exponent >> 1) - 29);
}
ALIAS(__hexagon_fast2_sqrtdf2, __hexagon_sqrtdf2);
ALIAS(sqrt, __hexagon_sqrtdf2);

/* A double has more than twice the digits of a float, so rounding twice does no harm. */
WEAK float __hexagon_sqrtf(float value)
{
    return (float)__hexagon_sqrtdf2(value);
}
ALIAS(__hexagon_fast2_sqrtf, __hexagon_sqrtf);
ALIAS(sqrtf, __hexagon_sqrtf);

WEAK float __hexagon_divsf3(float dividend, float divisor)
{
    return dividend / divisor; /* Expanded in line. */
}
ALIAS(__hexagon_fast_divsf3, __hexagon_divsf3);

WEAK double ldexp(double value, int scale)
{
    if (!is_ordinary(value))
        return value;
    int exponent;
    uint64_t digits = split_double(value, &exponent);
    scale = scale > 4096 ? 4096 : scale < -4096 ? -4096 : scale;
    return round_double(bits_of(value) & SIGN_BIT, digits, exponent + scale);
}
ALIAS(scalbn, ldexp);

WEAK double frexp(double value, int *exponent)
{
    *exponent = 0;
    if (!is_ordinary(value))
        return value;
    uint64_t digits = split_double(value, exponent);
    *exponent += 53;
    return round_double(bits_of(value) & SIGN_BIT, digits, -53);
}

WEAK double fmod(double dividend, double divisor)
{
    if (__builtin_fabs(dividend) < __builtin_fabs(divisor))
        return dividend;
    if (!is_ordinary(dividend) || !is_ordinary(divisor))
        return __builtin_nan("");
    int upper, lower;
    uint64_t rest = split_double(dividend, &upper), step = split_double(divisor, &lower);
    for (rest %= step; upper > lower; upper--)
        rest = 2 * rest >= step ? 2 * rest - step : 2 * rest;
    uint64_t sign = bits_of(dividend) & SIGN_BIT;
    return rest ? round_double(sign, rest, lower) : double_of(sign);
}
