.target ppc64
.convention elf
.arguments %a, %x:fpr
 lwz %b, 8(%a) # c
 cmpwi 7, %b, 0
 beqlr 7
 %r = call %a(%x)
 mr 3, %r
 blr
