//go:build !purego

#include "textflag.h"

// func prefetch(items unsafe.Pointer, size uintptr, places []uint32)
TEXT ·prefetch(SB), NOSPLIT, $0-40
	MOVD items+0(FP), R0
	MOVD size+8(FP), R1
	MOVD places_base+16(FP), R2
	MOVD places_len+24(FP), R3
	SUB  $1, R1, R4
	CBZ  R3, done

next:
	MOVWU.P 4(R2), R5
	MADD    R1, R0, R5, R5
	PRFM    (R5), PLDL1KEEP
	ADD     R4, R5
	PRFM    (R5), PLDL1KEEP
	SUB     $1, R3
	CBNZ    R3, next

done:
	RET

// func prefetchToWrite(items unsafe.Pointer, size uintptr, places []uint32)
TEXT ·prefetchToWrite(SB), NOSPLIT, $0-40
	MOVD items+0(FP), R0
	MOVD size+8(FP), R1
	MOVD places_base+16(FP), R2
	MOVD places_len+24(FP), R3
	ADD  R1, R0
	SUB  $1, R0
	CBZ  R3, done

next:
	MOVWU.P 4(R2), R5
	MADD    R1, R0, R5, R5
	PRFM    (R5), PSTL1KEEP
	SUB     $1, R3
	CBNZ    R3, next

done:
	RET
