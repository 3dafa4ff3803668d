.target ppc32
	.text
	.globl f
	.type f,@function
f:
	mflr 0
	stwu 1, -16(1)
	stw 0, 20(1)
	crxor 6, 6, 6
	bl g
	lwz 0, 20(1)
	addi 1, 1, 16
	mtlr 0
	b h
	.size f, .-f
	.section .rodata,"a",@progbits
t:	.long f, 1
	.asciz "a;b"
