/* Signal processing: Fourier transforms, recursive filters and a fixed-point filter. */
#include "support.h"

enum { POINTS = 256, SECTIONS = 6, TAPS = 20 };

typedef struct {
    double real, imaginary;
} phasor;

typedef struct {
    float forward[2], backward[2];
} section;

static inline phasor multiply(phasor left, phasor right)
{
    return (phasor){left.real * right.real - left.imaginary * right.imaginary,
                    left.real * right.imaginary + left.imaginary * right.real};
}

static inline void butterfly(phasor *even, phasor *odd, phasor twiddle)
{
    phasor turned = multiply(*odd, twiddle);
    *odd = (phasor){even->real - turned.real, even->imaginary - turned.imaginary};
    *even = (phasor){even->real + turned.real, even->imaginary + turned.imaginary};
}

/* The exponential series at an imaginary argument. */
phasor unit_phasor(double angle)
{
    phasor sum = {0, 0}, term = {1, 0};
    for (int i = 1; i < 40; i++) {
        sum = (phasor){sum.real + term.real, sum.imaginary + term.imaginary};
        term = multiply(term, (phasor){0, angle / i});
    }
    return sum;
}

static inline int reverse_bits(int index, int width)
{
    return (int)(__builtin_bitreverse32(index) >> (32 - width));
}

void transform_radix_two(phasor *output, const phasor *input, const phasor *roots, int width)
{
    int count = 1 << width;
    for (int i = 0; i < count; i++)
        output[reverse_bits(i, width)] = input[i];
    for (int half = 1; half < count; half *= 2)
        for (int start = 0; start < count; start += 2 * half)
            for (int i = 0; i < half; i++)
                butterfly(&output[start + i], &output[start + half + i],
                          roots[i * (POINTS / 2 / half)]);
}

/* Sixteen points, a sixteenth of the array apart, in straight-line code. */
void transform_sixteen(phasor *output, const phasor *input, const phasor *roots)
{
    phasor points[16];
    UNROLLED
    for (int i = 0; i < 16; i++)
        points[reverse_bits(i, 4)] = input[16 * i];
    UNROLLED
    for (int step = 0; step < 32; step++) {
        int half = 1 << step / 8, offset = step % half, even = step % 8 * 2 - offset;
        butterfly(&points[even], &points[even + half], roots[offset * (POINTS / 2 / half)]);
    }
    UNROLLED
    for (int i = 0; i < 16; i++)
        output[i] = points[i];
}

void transform_square(phasor *output, const phasor *input, const phasor *roots)
{
    phasor middle[POINTS], column[16];
    for (int row = 0; row < 16; row++) {
        transform_sixteen(middle + 16 * row, input + row, roots);
        for (int i = 0; i < 16; i++)
            middle[16 * row + i] = multiply(middle[16 * row + i], roots[row * i]);
    }
    for (int row = 0; row < 16; row++) {
        transform_sixteen(column, middle + row, roots);
        for (int i = 0; i < 16; i++)
            output[16 * i + row] = column[i];
    }
}

void filter_cascade(float *restrict samples, int count, const section *sections)
{
    float delays[SECTIONS][2] = {{0}};
    for (int time = 0; time < count; time++) {
        float value = samples[time];
        UNROLLED
        for (int i = 0; i < SECTIONS; i++) {
            const section *stage = &sections[i];
            float output = value + delays[i][0];
            delays[i][0] = delays[i][1] + stage->forward[0] * value - stage->backward[0] * output;
            delays[i][1] = stage->forward[1] * value - stage->backward[1] * output;
            value = output;
        }
        samples[time] = value;
    }
}

void filter_fixed(int32_t *restrict samples, int count, const int32_t *taps)
{
    int32_t partial[TAPS + 1] = {0};
    for (int time = 0; time < count; time++) {
        UNROLLED
        for (int i = 0; i < TAPS; i++)
            partial[i] = partial[i + 1] + taps[i] * samples[time];
        samples[time] = partial[0];
    }
}

/* The lag-by-lag correlation from which linear prediction starts. */
void autocorrelate(int64_t *restrict sums, const int32_t *samples, int count)
{
    for (int time = 0; time + 16 <= count; time++) {
        UNROLLED
        for (int lag = 0; lag < 16; lag++)
            sums[lag] += (int64_t)samples[time] * samples[time + lag];
    }
}

void test_transforms(const int32_t *samples)
{
    static phasor roots[POINTS], input[POINTS], first[POINTS], second[POINTS];
    uint32_t checksum = 0;
    for (int i = 0; i < POINTS; i++) {
        roots[i] = unit_phasor(-6.283185307179586 * i / POINTS);
        input[i] = (phasor){samples[i], samples[POINTS - 1 - i]};
    }
    transform_radix_two(first, input, roots, 8);
    transform_square(second, first, roots);
    for (int i = 0; i < POINTS; i++) {
        CHECK(is_near(second[-i & (POINTS - 1)].real, POINTS * input[i].real, 1e-4));
        CHECK(is_near(second[-i & (POINTS - 1)].imaginary, POINTS * input[i].imaginary, 1e-4));
        checksum = mix(checksum, (int)(first[i].real + 0.25));
    }
    print_checksum("spectrum", checksum);
}

void test_cascade(const int32_t *samples, uint32_t seed)
{
    section sections[SECTIONS], inverses[SECTIONS];
    float signal[POINTS];
    for (int i = 0; i < SECTIONS; i++)
        for (int j = 0; j < 2; j++) {
            sections[i].forward[j] = inverses[i].backward[j] =
                (float)random_below(&seed, 40) / 128.0f;
            sections[i].backward[j] = inverses[i].forward[j] =
                (float)random_below(&seed, 40) / 128.0f;
        }
    for (int i = 0; i < POINTS; i++)
        signal[i] = (float)samples[i];
    filter_cascade(signal, POINTS, sections);
    filter_cascade(signal, POINTS, inverses);
    for (int i = 0; i < POINTS; i++)
        CHECK(is_near(signal[i], samples[i], 0.05));
}

int main(void)
{
    int32_t samples[POINTS], impulse[POINTS] = {3};
    int64_t sums[16] = {0};
    uint32_t seed = 4, checksum = 0;
    for (int i = 0; i < POINTS; i++)
        samples[i] = random_below(&seed, 2000) - 1000;
    test_transforms(samples);
    test_cascade(samples, seed);
    filter_fixed(impulse, POINTS, samples);
    for (int i = 0; i < POINTS; i++)
        CHECK(impulse[i] == (i < TAPS ? 3 * samples[i] : 0));
    filter_fixed(samples, POINTS, impulse);
    autocorrelate(sums, samples, POINTS);
    for (int lag = 0; lag < 16; lag++)
        checksum = mix_wide(checksum, sums[lag]);
    print_checksum("correlation", checksum);
    return 0;
}
