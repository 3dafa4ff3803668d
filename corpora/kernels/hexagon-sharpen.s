// HVX: for vectors of words, five comparisons choose what to add up. Then a pair of vectors gets
// the widened sums of their halfwords. There are more vector predicates than the machine's four.
.target hexagon
.function sharpen(%out, %a, %b, %vectors)
    %step = #1000
    %bias = vsplat(%step)
next:
    %x = vmem(%a++#1)
    %y = vmem(%b++#1)
    %wide.w = vadd(%x.h,%y.h)
    %gap.w = vsub(%x.w,%y.w)
    %above = vcmp.gt(%x.w,%y.w)
    %far = vcmp.gt(%gap.w,%bias.w)
    %high = vcmp.gt(%x.uw,%y.uw)
    %x_large = vcmp.gt(%x.w,%bias.w)
    %y_large = vcmp.gt(%y.w,%bias.w)
    %sum = vmux(%above,%x,%y)
    if (%far) %sum.w += %gap.w
    if (!%high) %sum.w += %bias.w
    if (%x_large) %sum.w += %wide.lo.w
    if (%y_large) %sum.w += %wide.hi.w
    vmem(%out++#1) = %sum
    %vectors = add(%vectors,#-1)
    %done = cmp.eq(%vectors,#0)
    if (!%done) jump next
    jumpr r31
