//go:build !purego

#include "textflag.h"

// func prefetch(items unsafe.Pointer, size uintptr, places []uint32)
TEXT ·prefetch(SB), NOSPLIT, $0-40
	MOVQ  items+0(FP), AX
	MOVQ  size+8(FP), BX
	MOVQ  places_base+16(FP), SI
	MOVQ  places_len+24(FP), CX
	LEAQ  -1(AX)(BX*1), DI
	TESTQ CX, CX
	JZ    done

next:
	MOVL       (SI), DX
	IMULQ      BX, DX
	PREFETCHT0 (AX)(DX*1)
	PREFETCHT0 (DI)(DX*1)
	ADDQ       $4, SI
	DECQ       CX
	JNZ        next

done:
	RET

// func prefetchToWrite(items unsafe.Pointer, size uintptr, places []uint32)
TEXT ·prefetchToWrite(SB), NOSPLIT, $0-40
	MOVQ  items+0(FP), AX
	MOVQ  size+8(FP), BX
	MOVQ  places_base+16(FP), SI
	MOVQ  places_len+24(FP), CX
	LEAQ  -1(AX)(BX*1), DI
	TESTQ CX, CX
	JZ    done

next:
	MOVL  (SI), DX
	IMULQ BX, DX
	LONG  $0x170c0d0f // PREFETCHW (DI)(DX*1), which the assembler does not know
	ADDQ  $4, SI
	DECQ  CX
	JNZ   next

done:
	RET
