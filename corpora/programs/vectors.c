/* Explicit vector code, from one register wide to several, checked against scalar code. */
#include "support.h"

enum { LANES = 32, STATE = 16 };

typedef uint32_t word_vector __attribute__((vector_size(16)));
typedef float float_vector __attribute__((vector_size(16)));
typedef uint8_t byte_vector __attribute__((vector_size(8)));
typedef uint16_t half_vector __attribute__((vector_size(16)));
typedef uint32_t wide_vector __attribute__((vector_size(4 * LANES)));

/* One definition serves scalars and vectors, which run a stream in each lane. */
#define DEFINE_SCRAMBLE(name, type)                                          \
    void name(type *restrict state, int rounds)                              \
    {                                                                        \
        while (rounds--) {                                                   \
            UNROLLED                                                         \
            for (int i = 0; i < STATE; i++) {                                \
                type sum = state[(i + 15) % STATE] + state[(i + 9) % STATE]; \
                state[i] ^= sum << (i + 3) | sum >> (29 - i);                \
            }                                                                \
        }                                                                    \
    }

DEFINE_SCRAMBLE(scramble_one, uint32_t)
DEFINE_SCRAMBLE(scramble_four, word_vector)

void transform_points(float_vector *restrict points, int count, const float_vector *columns)
{
    for (int i = 0; i < count; i++) {
        float_vector point = points[i];
        points[i] = columns[0] * point[0] + columns[1] * point[1] + columns[2] * point[2] +
                    columns[3] * point[3];
    }
}

void transpose(float_vector rows[4])
{
    for (int pass = 0; pass < 2; pass++) {
        float_vector first = rows[0], second = rows[1];
        rows[0] = __builtin_shufflevector(first, rows[2], 0, 4, 1, 5);
        rows[1] = __builtin_shufflevector(first, rows[2], 2, 6, 3, 7);
        rows[2] = __builtin_shufflevector(second, rows[3], 0, 4, 1, 5);
        rows[3] = __builtin_shufflevector(second, rows[3], 2, 6, 3, 7);
    }
}

void blend(byte_vector *target, const byte_vector *source, const byte_vector *opacity, int count)
{
    for (int i = 0; i < count; i++) {
        half_vector weight = __builtin_convertvector(opacity[i], half_vector);
        half_vector sum = __builtin_convertvector(source[i], half_vector) * weight +
                          __builtin_convertvector(target[i], half_vector) * (256 - weight);
        target[i] = __builtin_convertvector(sum >> 8, byte_vector);
    }
}

/* Fletcher's sums and the largest word, in each lane. */
void summarize(wide_vector totals[3], const wide_vector *rows, int count)
{
    wide_vector sum = {0}, weighted = {0}, largest = {0};
    for (int i = 0; i < count; i++) {
        largest = __builtin_elementwise_max(largest, rows[i]);
        sum += rows[i];
        weighted += sum;
    }
    totals[0] = sum;
    totals[1] = weighted;
    totals[2] = largest;
}

void test_scramble(uint32_t seed)
{
    word_vector together[STATE] = {{0}};
    uint32_t apart[4][STATE];
    for (int i = 0; i < 4 * STATE; i++)
        together[i / 4][i % 4] = apart[i % 4][i / 4] = random_next(&seed);
    scramble_four(together, 200);
    for (int lane = 0; lane < 4; lane++) {
        scramble_one(apart[lane], 200);
        for (int i = 0; i < STATE; i++)
            CHECK(together[i][lane] == apart[lane][i]);
    }
    print_checksum("scramble", together[0][0]);
}

/* A matrix times its own transpose is symmetric; small integers keep it exact. */
void test_geometry(uint32_t seed)
{
    float_vector matrix[4] = {{0}}, product[4];
    for (int i = 0; i < 16; i++)
        matrix[i / 4][i % 4] = (float)random_below(&seed, 50);
    memcpy(product, matrix, sizeof matrix);
    transpose(product);
    transform_points(product, 4, matrix);
    for (int i = 0; i < 16; i++)
        CHECK(product[i / 4][i % 4] == product[i % 4][i / 4]);
    print_checksum("geometry", (uint32_t)product[1][2]);
}

void test_blend(uint32_t seed)
{
    static byte_vector layers[3][64], result[64];
    random_bytes(&seed, (uint8_t *)layers, sizeof layers);
    memcpy(result, layers[0], sizeof result);
    blend(result, layers[1], layers[2], 64);
    const uint8_t *below = (uint8_t *)layers, *above = below + 512, *weights = above + 512;
    for (int i = 0; i < 512; i++)
        CHECK(((uint8_t *)result)[i] ==
              (above[i] * weights[i] + below[i] * (256 - weights[i])) >> 8);
    print_checksum("blend", checksum_bytes((uint8_t *)result, sizeof result));
}

void test_summary(uint32_t seed)
{
    static wide_vector rows[40], totals[3];
    uint32_t words[40][LANES], found[3][LANES];
    for (int i = 0; i < COUNT(rows) * LANES; i++)
        words[i / LANES][i % LANES] = random_next(&seed);
    memcpy(rows, words, sizeof rows);
    summarize(totals, rows, COUNT(rows));
    memcpy(found, totals, sizeof found);
    for (int lane = 0; lane < LANES; lane++) {
        uint32_t sum = 0, weighted = 0, largest = 0;
        for (int i = 0; i < COUNT(rows); i++) {
            weighted += sum += words[i][lane];
            largest = words[i][lane] > largest ? words[i][lane] : largest;
        }
        CHECK(found[0][lane] == sum && found[1][lane] == weighted && found[2][lane] == largest);
    }
    print_checksum("summary", found[1][LANES - 1]);
}

int main(void)
{
    test_scramble(9);
    test_geometry(1000003);
    test_blend(11);
    test_summary(12);
    return 0;
}
