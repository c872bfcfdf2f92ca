//go:build !purego

#include "textflag.h"

TEXT ·jump(SB), NOSPLIT|NOFRAME, $0-40
	MOVQ code+32(FP), AX
	JMP  AX
