.target hexagon
f: loop0(L, r1) /* c */
L: .frequency 5
 { %p = cmp.eq(r0,#0); if (%p.new) %w = memd(r0+##8) }:endloop0
 %v.w = vadd(v0.w,v1.w)
 %t = ##L
 if (!%p) jumpr %t
 return %w.lo
