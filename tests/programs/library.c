/* Exercises the C library. With the Hexagon runtime it must print what it prints with glibc. */
#include "../../corpora/programs/support.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>

static uint32_t seed = 0x2545f491;

static uint64_t random_wide(void)
{
    uint64_t high = random_next(&seed);
    return high << 32 | random_next(&seed);
}

static double random_real(void)
{
    uint64_t bits = random_wide();
    double value;
    memcpy(&value, &bits, sizeof value);
    return isfinite(value) ? value : 1;
}

static void print_arithmetic(void)
{
    double left = random_real(), right = random_real();
    long long dividend = (long long)random_wide(), divisor = (long long)random_wide();
    divisor = divisor >> random_below(&seed, 60) | 3;
    printf("%.17g %.17g %.16e %g\n", left / right, sqrt(fabs(left)), fmod(left, right),
           left * right);
    printf("%lld %lld %d %u\n", dividend / divisor, dividend % divisor,
           (int)dividend / (int)divisor, (unsigned)dividend % (unsigned)divisor);
}

static void print_functions(double value)
{
    printf("%f %.0f %+08.2f %#g %.9g|", value, value, value, value, (float)value / 7.1f);
    printf("%g %g %g %g %g|", floor(value), ceil(value), round(value), rint(value), cbrt(value));
#if !defined(__powerpc__) || defined(__powerpc64__)
    /* glibc's versions use mffsl, which qemu 7.2 rejects on 32-bit PowerPC. */
    printf("%.10g %.10g %.10g|", sin(value), cos(value), atan2(value, -2));
#endif
    printf("%.10g|", exp(value));
    printf("%.10g %.10g %.10g\n", log(fabs(value)), pow(1.7, value), acos(value / 64));
}

static int compare_tens(const void *left, const void *right)
{
    return *(const int *)left / 10 - *(const int *)right / 10;
}

static void print_sorted(void)
{
    int *numbers = NULL;
    for (int i = 0; i < 40; i++) {
        void *larger = realloc(numbers, (i + 1) * sizeof *numbers);
        CHECK(larger);
        numbers = larger;
        numbers[i] = rand() % 100;
    }
    qsort(numbers, 40, sizeof *numbers, compare_tens);
    for (int i = 0; i < 40; i++)
        printf("%d%c", numbers[i], i < 39 ? ' ' : '\n');
    free(numbers);
}

int main(int count, char **arguments)
{
    char text[] = "12,-0x1f;;0777,2.5e3,word", clipped[6];
    CHECK(count == 1 && !arguments[1]);
    for (int i = 0; i < 150; i++) {
        print_arithmetic();
        print_functions((i - 75) * 0.625 + 0.125);
    }
    print_sorted();
    for (char *token = strtok(text, ",;"); token; token = strtok(NULL, ",;")) {
        int number = (int)strtol(token, NULL, 0);
        printf("[%-6.4s|%5d|%-+5d|%#x|%#o|%.3u|%hhd|%*X|%c|%%]", token, number, number, number,
               number, number, (signed char)number, 9, number, toupper(*token));
        int length = snprintf(clipped, sizeof clipped, "%zu:%s", strlen(token), token);
        printf(" %d %s %g\n", length, clipped, strchr(token, 'x') ? 0 : atof(token));
    }
    return 0;
}
