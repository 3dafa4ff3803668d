@ NEON: multiplies points by a 4x4 matrix, clamps each coordinate to `limit`, and returns the sum
@ of weigh(x + w) over the results. The matrix must survive the calls.
.target arm32
.function transform(%points, %matrix, %count, %limit:spr)
    vld1.32  {%m0}, [%matrix]!
    vld1.32  {%m1}, [%matrix]!
    vld1.32  {%m2}, [%matrix]!
    vld1.32  {%m3.dsub_0, %m3.dsub_1}, [%matrix]
    vmov     %bits, %limit
    vdup.32  %limits, %bits
    vsub.f32 %sum, %limit, %limit
point:
    vld1.32  {%p}, [%points]
    vmul.f32 %r, %m0, %p.dsub_0[0]
    vmla.f32 %r, %m1, %p.dsub_0[1]
    vmla.f32 %r, %m2, %p.dsub_1[0]
    vmla.f32 %r, %m3, %p.dsub_1[1]
    vcgt.f32 %clamped, %r, %limits
    vbsl     %clamped, %limits, %r
    vst1.32  {%clamped}, [%points]!
    vmov.f32 %x, %clamped[0]
    vmov.f32 %w, %clamped[3]
    vadd.f32 %x, %x, %w
    %weight = call weigh(%x)
    vadd.f32 %sum, %sum, %weight
    subs     %count, %count, #1
    bne      point
    return   %sum
