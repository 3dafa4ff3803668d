// Pairs: the 64-bit dot product of two runs of words, mixed with that of one run with itself.
.target hexagon
.function correlate(%a, %b, %count)
    %cross = #0
    %own = #0
    %check = #0x123456789abcdef
    loop0(step, %count)
step:
    {
        %x = memw(%a++#4)
        %y = memw(%b++#4)
    }
    %cross += mpy(%x,%y)
    %own += mpy(%x,%x)
    %both = combine(%x,%y)
    %check = rol(%check,#5)
    { %check = xor(%check,%both) }:endloop0
    %own.lo = add(%own.lo,%check.hi)
    %own.hi = add(%own.hi,%check.lo)
    %result = sub(%cross,%own)
    return %result
