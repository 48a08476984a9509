#include "textflag.h"

// SPREAD copies the low byte of AX to all of a register.
#define SPREAD(X) \
	IMUL3L $0x01010101, AX, AX; \
	MOVL   AX, X;               \
	PSHUFD $0, X, X

// TEST16 sets the bytes of X where the pair is found, in the 16 at an offset from AX.
#define TEST16(offset, X, T) \
	MOVOU   offset(SI)(AX*1), X; \
	MOVOU   offset(DI)(AX*1), T; \
	POR     X1, X;               \
	POR     X3, T;               \
	PCMPEQB X0, X;               \
	PCMPEQB X2, T;               \
	PAND    T, X

// func skipVectors(x, y []byte, p pair) int
// It needs only SSE2, which every amd64 has.
TEXT ·skipVectors(SB), NOSPLIT, $0-64
	MOVQ    x_base+0(FP), SI
	MOVQ    x_len+8(FP), CX
	MOVQ    y_base+24(FP), DI
	MOVBLZX p_first+48(FP), AX
	SPREAD(X0)
	MOVBLZX p_firstSlack+49(FP), AX
	SPREAD(X1)
	MOVBLZX p_second+50(FP), AX
	SPREAD(X2)
	MOVBLZX p_secondSlack+51(FP), AX
	SPREAD(X3)
	XORL    AX, AX
	ANDQ    $-32, CX
	JZ      done
	PCALIGN $32

loop:
	TEST16(0, X4, X5)
	TEST16(16, X6, X7)
	POR      X4, X6
	PMOVMSKB X6, DX
	TESTL    DX, DX
	JNZ      found
	ADDQ     $32, AX
	CMPQ     AX, CX
	JB       loop

done:
	MOVQ AX, ret+56(FP)
	RET

found:
	// DX has the hits of both halves, which matters only if the first has none.
	PMOVMSKB X4, BX
	SHLL     $16, DX
	ORL      BX, DX
	BSFL     DX, DX
	ADDQ     DX, AX
	JMP      done
