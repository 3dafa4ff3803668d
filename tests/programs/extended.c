/* On ppc64, LLVM drops the sign extension of a 32-bit value whose register is known to be extended
 * already, so a spill of that value has to keep all 64 bits. */
#include <stdio.h>

static volatile short source = -5;
static volatile int narrow;
static volatile long wide;

int main(void)
{
    int value = source >> 1;
    if (narrow == 0)
        puts("before");
    narrow = value;
    if (narrow != 0)
        puts("between");
    wide = value;
    printf("%ld\n", wide);
    return 0;
}
