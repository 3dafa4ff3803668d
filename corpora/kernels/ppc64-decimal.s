# 128-bit decimals, in pairs: the sum of x * x * (x + bias), divided by bias. No step is rounded.
.target ppc64
.function decimal
.arguments %numbers, %count, %bias
    mtfprd  %raw, %bias
    dcffixq %b, %raw
    dsubq   %sum, %b, %b
    mtctr   %count
    subi    %numbers, %numbers, 8
loop:
    lfdu    %raw, 8(%numbers)
    dcffixq %x, %raw
    daddq   %shifted, %x, %b
    dmulq   %square, %x, %x
    dmulq   %term, %square, %shifted
    daddq   %sum, %sum, %term
    bdnz    loop
    ddivq   %sum, %sum, %b
    dctfixq %raw, %sum
    mffprd  %result, %raw
    return  %result
