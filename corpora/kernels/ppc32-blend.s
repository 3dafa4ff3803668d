# AltiVec: out = (a * weight + b * (256 - weight)) / 256 for each byte of some aligned vectors.
.target ppc32
.function blend
.arguments %out, %a, %b, %weights, %vectors
    lvx      %both, 0, %weights
    vsplth   %wa, %both, 0
    vsplth   %wb, %both, 1
    vspltisb %zero, 0
    vspltish %eight, 8
    li       %at, 0
    mtctr    %vectors
loop:
    lvx       %va, %a, %at
    lvx       %vb, %b, %at
    vmrghb    %a0, %zero, %va
    vmrglb    %a1, %zero, %va
    vmrghb    %b0, %zero, %vb
    vmrglb    %b1, %zero, %vb
    vmladduhm %s0, %a0, %wa, %zero
    vmladduhm %s1, %a1, %wa, %zero
    vmladduhm %s0, %b0, %wb, %s0
    vmladduhm %s1, %b1, %wb, %s1
    vsrh      %s0, %s0, %eight
    vsrh      %s1, %s1, %eight
    vpkuhum   %mixed, %s0, %s1
    stvx      %mixed, %out, %at
    addi      %at, %at, 16
    bdnz      loop
    blr
