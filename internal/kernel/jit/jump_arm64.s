//go:build !purego

#include "textflag.h"

TEXT ·jump(SB), NOSPLIT|NOFRAME, $0-40
	MOVD code+32(FP), R0
	JMP  (R0)
