/* What the corpus programs share: printing, checksums, checks and repeatable random numbers.
 *
 * A program prints the same lines on every target, whatever its word size and byte order.
 */
#ifndef CORPORA_PROGRAMS_SUPPORT_H
#define CORPORA_PROGRAMS_SUPPORT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define COUNT(array) ((int)(sizeof(array) / sizeof((array)[0])))
#define CHECK(condition) check((condition), "failed: " #condition "\n")

/* Unrolling turns small arrays into scalars, as the authors of tuned kernels do by hand. */
#define UNROLLED _Pragma("clang loop unroll(full)")

static inline int text_length(const char *text)
{
    /* Volatile, or the compiler replaces the loop with a call to strlen. */
    const volatile char *characters = text;
    int length = 0;
    while (characters[length])
        length++;
    return length;
}

static inline __attribute__((noinline)) void print_text(const char *text)
{
    if (write(STDOUT_FILENO, text, text_length(text)) < 0)
        exit(2);
}

static inline __attribute__((noinline)) void print_checksum(const char *label, uint32_t checksum)
{
    char digits[] = " 00000000\n";
    for (int i = 8; checksum; i--, checksum >>= 4)
        digits[i] = "0123456789abcdef"[checksum & 15];
    print_text(label);
    print_text(digits);
}

static inline void check(bool condition, const char *message)
{
    if (!condition) {
        print_text(message);
        exit(1);
    }
}

static inline uint32_t mix(uint32_t checksum, uint32_t value)
{
    return ((checksum << 5 | checksum >> 27) ^ value) * 0x9e3779b1u + 1;
}

static inline uint32_t mix_wide(uint32_t checksum, uint64_t value)
{
    return mix(mix(checksum, (uint32_t)value), (uint32_t)(value >> 32));
}

static inline __attribute__((noinline)) uint32_t checksum_bytes(const uint8_t *bytes, int count)
{
    uint32_t checksum = 0;
    for (int i = 0; i < count; i++)
        checksum = mix(checksum, bytes[i]);
    return checksum;
}

/* Marsaglia's xorshift generator. The state must not be zero. */
static inline uint32_t random_next(uint32_t *state)
{
    *state ^= *state << 13;
    *state ^= *state >> 17;
    *state ^= *state << 5;
    return *state;
}

static inline int random_below(uint32_t *state, int limit)
{
    return (int)((uint64_t)random_next(state) * (uint32_t)limit >> 32);
}

static inline void random_bytes(uint32_t *state, uint8_t *bytes, int count)
{
    for (int i = 0; i < count; i++)
        bytes[i] = (uint8_t)(random_next(state) >> 11);
}

static inline uint32_t rotate_left(uint32_t word, int count)
{
    return word << count | word >> (-count & 31);
}

static inline uint64_t rotate_left_wide(uint64_t word, int count)
{
    return word << count | word >> (-count & 63);
}

static inline int clamp(int value, int low, int high)
{
    return value < low ? low : value > high ? high : value;
}

static inline bool is_near(double actual, double expected, double tolerance)
{
    return actual - expected < tolerance && expected - actual < tolerance;
}

#endif
