/* Rounding and the elementary functions, by argument reduction and power series.
 *
 * The series give about 14 correct digits, fewer for huge angles: the last ones can differ from
 * glibc's.
 */
#include "runtime.h"

#define PI 3.14159265358979323846
#define LOG_TWO 0.69314718055994530942
#define INFINITE __builtin_inf()

double fmod(double dividend, double divisor);

WEAK double fabs(double value)
{
    return double_of(bits_of(value) & ~SIGN_BIT);
}

WEAK double copysign(double magnitude, double sign)
{
    return double_of((bits_of(magnitude) & ~SIGN_BIT) | (bits_of(sign) & SIGN_BIT));
}

WEAK double trunc(double value)
{
    return fabs(value) < 0x1p52 ? copysign((double)(int64_t)value, value) : value;
}

WEAK double floor(double value)
{
    double whole = trunc(value);
    return whole > value ? whole - 1 : whole;
}

WEAK double ceil(double value)
{
    return -floor(-value);
}

WEAK double round(double value)
{
    double whole = trunc(value);
    return fabs(value - whole) >= 0.5 ? whole + copysign(1, value) : whole;
}

WEAK double rint(double value)
{
    return fabs(value) < 0x1p52 ? copysign(fabs(value) + 0x1p52 - 0x1p52, value) : value;
}
ALIAS(nearbyint, rint);

WEAK long lround(double value)
{
    return (long)round(value);
}

WEAK long lrint(double value)
{
    return (long)rint(value);
}

WEAK double modf(double value, double *whole)
{
    *whole = trunc(value);
    return copysign(value == *whole ? 0 : value - *whole, value);
}

WEAK double fmin(double left, double right)
{
    return left < right || right != right ? left : right;
}

WEAK double fmax(double left, double right)
{
    return left > right || right != right ? left : right;
}

/* Division is slow here, so the series take their divisors from a table. */
#define FOUR_FROM(first) 1.0 / (first), 1.0 / (first + 1), 1.0 / (first + 2), 1.0 / (first + 3)
static const double reciprocals[] = {
    0, FOUR_FROM(1), FOUR_FROM(5), FOUR_FROM(9), FOUR_FROM(13), FOUR_FROM(17), FOUR_FROM(21)};

/* The sum of square^k / (2k + 1), which logarithms and arc tangents share. */
static double odd_series(double square)
{
    double sum = 0;
    for (int odd = 23; odd > 0; odd -= 2)
        sum = reciprocals[odd] + square * sum;
    return sum;
}

WEAK double exp(double value)
{
    if (!(fabs(value) < 750))
        return value < 0 ? 0 : value + INFINITE;
    double twos = rint(value * (1 / LOG_TWO)), rest = value - twos * LOG_TWO, sum = 1;
    for (int term = 14; term; term--)
        sum = 1 + sum * rest * reciprocals[term];
    return ldexp(sum, (int)twos);
}

WEAK double exp2(double value)
{
    return fabs(value) < 1100 ? ldexp(exp((value - rint(value)) * LOG_TWO), lrint(value))
                              : exp(value);
}

WEAK double log2(double value)
{
    if (!(value > 0 && value < INFINITE))
        return value == 0 ? -INFINITE : value < 0 ? __builtin_nan("") : value;
    int exponent;
    double fraction = frexp(value, &exponent);
    if (fraction < 0.7071) {
        fraction *= 2;
        exponent--;
    }
    double ratio = (fraction - 1) / (fraction + 1);
    return exponent + 2 / LOG_TWO * ratio * odd_series(ratio * ratio);
}

WEAK double log(double value)
{
    return log2(value) * LOG_TWO;
}

WEAK double log10(double value)
{
    double result = log2(value) * 0.30102999566398119521;
    return pow(10, rint(result)) == value ? rint(result) : result;
}

WEAK double exp10(double value)
{
    return pow(10, value);
}

/* Small whole powers are multiplied out, so that those which can be exact are. */
WEAK double pow(double base, double exponent)
{
    bool whole = exponent == trunc(exponent);
    if (base == 1 || (whole && fabs(exponent) <= 64)) {
        double product = 1;
        for (int count = base == 1 ? 0 : (int)fabs(exponent); count; count >>= 1, base *= base)
            product *= count & 1 ? base : 1;
        return exponent < 0 ? 1 / product : product;
    }
    double magnitude = exp2(exponent * log2(whole ? fabs(base) : base));
    return whole && fabs(fmod(exponent, 2)) == 1 ? copysign(magnitude, base) : magnitude;
}

WEAK double cbrt(double value)
{
    double root = copysign(exp2(log2(fabs(value)) / 3), value);
    return root == value ? root : root - (root - value / (root * root)) / 3;
}

WEAK double hypot(double left, double right)
{
    double larger = fmax(fabs(left), fabs(right));
    double scale = larger > 0x1p500 ? 0x1p-600 : larger < 0x1p-500 ? 0x1p600 : 1;
    left *= scale;
    right *= scale;
    return sqrt(left * left + right * right) / scale;
}

/* The sine of an angle plus some quarter turns. The leading part of pi / 2 multiplies exactly. */
static double turned_sine(double angle, int quarters)
{
    if (!(fabs(angle) < 0x1p30))
        angle = fmod(angle, 2 * PI);
    if (angle != angle)
        return angle;
    double turns = rint(angle * (2 / PI)), sum = 1;
    double rest = angle - turns * 0x1.921fb544p0 - turns * 6.077100506506192e-11;
    quarters += (int)turns;
    for (int term = quarters & 1 ? 18 : 19; term > 1; term -= 2)
        sum = 1 - sum * rest * rest * reciprocals[term] * reciprocals[term - 1];
    sum *= quarters & 1 ? 1 : rest;
    return quarters & 2 ? -sum : sum;
}

WEAK double sin(double angle)
{
    return turned_sine(angle, 0);
}

WEAK double cos(double angle)
{
    return turned_sine(angle, 1);
}

WEAK double tan(double angle)
{
    return sin(angle) / cos(angle);
}

WEAK double atan(double slope)
{
    if (fabs(slope) > 1)
        return copysign(PI / 2, slope) - atan(1 / slope);
    for (int halving = 0; halving < 2; halving++)
        slope /= 1 + sqrt(1 + slope * slope);
    return 4 * slope * odd_series(-slope * slope);
}

WEAK double atan2(double rise, double run)
{
    double angle = atan(fabs(rise == 0 ? 0 : rise / run));
    return copysign(bits_of(run) & SIGN_BIT ? PI - angle : angle, rise);
}

WEAK double asin(double value)
{
    return atan2(value, sqrt((1 - value) * (1 + value)));
}

WEAK double acos(double value)
{
    return 2 * atan2(sqrt(1 - value), sqrt(1 + value));
}

WEAK double sinh(double value)
{
    return fabs(value) < 1e-3 ? value + value * value * value / 6 : (exp(value) - exp(-value)) / 2;
}

WEAK double cosh(double value)
{
    return (exp(value) + exp(-value)) / 2;
}

WEAK double tanh(double value)
{
    return fabs(value) > 20 ? copysign(1, value) : sinh(value) / cosh(value);
}

/* The float functions round the results of the double ones. */
/* clang-format off */
#define UNARY(name) WEAK float name##f(float value) { return (float)name(value); }
#define BINARY(name) \
    WEAK float name##f(float left, float right) { return (float)name(left, right); }

UNARY(fabs) UNARY(trunc) UNARY(floor) UNARY(ceil) UNARY(round) UNARY(rint) UNARY(nearbyint)
UNARY(exp) UNARY(exp2) UNARY(exp10) UNARY(log) UNARY(log2) UNARY(log10) UNARY(cbrt)
UNARY(sin) UNARY(cos) UNARY(tan) UNARY(asin) UNARY(acos) UNARY(atan)
UNARY(sinh) UNARY(cosh) UNARY(tanh)
BINARY(copysign) BINARY(fmin) BINARY(fmax) BINARY(fmod) BINARY(pow) BINARY(hypot) BINARY(atan2)

WEAK float ldexpf(float value, int exponent) { return (float)ldexp(value, exponent); }
WEAK float frexpf(float value, int *exponent) { return (float)frexp(value, exponent); }
WEAK long lroundf(float value) { return lround(value); }
WEAK long lrintf(float value) { return lrint(value); }
/* clang-format on */
