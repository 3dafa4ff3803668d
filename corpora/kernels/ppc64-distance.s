# AltiVec and VSX: the sum of the absolute differences between the bytes of two unaligned runs.
.target ppc64
.function distance
.arguments %a, %b, %vectors
    vspltisw %sums, 0
    vspltisw %zero, 0
    li       %at, 0
    mtctr    %vectors
loop:
    lxvd2x   %va, %a, %at
    lxvd2x   %vb, %b, %at
    vmaxub   %larger, %va, %vb
    vminub   %smaller, %va, %vb
    vsububm  %apart, %larger, %smaller
    vsum4ubs %sums, %apart, %sums
    addi     %at, %at, 16
    bdnz     loop
    vsumsws  %total, %sums, %zero
    xxswapd  %swapped, %total
    mfvsrd   %result, %swapped
    return   %result
