//go:build !purego && !race

#include "go_asm.h"
#include "textflag.h"

#define NODES  R8
#define SLOTS  R9
#define PLACES R10
#define IDS    R11
#define PROBE  R12
#define KEY    SI
#define COUNT  DI
#define I      CX

// func guessNodesAVX2(nodes *node, slots []uint32, places uint32, keys []key, ids *id, p *probe) (wrong int)
TEXT ·guessNodesAVX2(SB), NOSPLIT, $0-88
	MOVQ slots_base+8(FP), SLOTS
	MOVL places+32(FP), PLACES
	MOVQ keys_base+40(FP), KEY
	MOVQ keys_len+48(FP), COUNT
	MOVQ p+72(FP), PROBE

	MOVQ slots_len+16(FP), DX
	MOVQ $const_northFactor, R8
	MOVQ $const_southFactor, R11
	XORL I, I

locate:
	MOVQ       (KEY), AX
	MOVQ       8(KEY), BX
	IMULQ      R8, AX
	IMULQ      R11, BX
	ADDQ       BX, AX
	SHRQ       $32, AX                    // the hash
	MOVL       AX, BX
	IMULQ      DX, AX
	SHRQ       $32, AX
	ANDL       $-const_bucketSize, AX
	PREFETCHT0 (SLOTS)(AX*4)
	IMULL      PLACES, BX
	MOVL       AX, probe_homes(PROBE)(I*4)
	MOVL       BX, probe_tags(PROBE)(I*4)
	ADDQ       $key__size, KEY
	INCQ       I
	CMPQ       I, COUNT
	JNE        locate

	MOVQ nodes+0(FP), NODES
	MOVQ ids+64(FP), IDS
	XORL DX, DX
	XORL I, I

guess:
	MOVL         probe_homes(PROBE)(I*4), AX
	VPBROADCASTD probe_tags(PROBE)(I*4), X0
	VPXOR        (SLOTS)(AX*4), X0, X0
	VPSHUFD      $0x4e, X0, X1
	VPMINUD      X1, X0, X0
	VPSHUFD      $0xb1, X0, X1
	VPMINUD      X1, X0, X0
	VMOVD        X0, AX                   // the least of the four
	CMPL         AX, PLACES
	CMOVLCC      DX, AX
	MOVL         AX, (IDS)(I*4)
	LEAQ         (AX)(AX*4), AX           // a node has five words
	PREFETCHT0   (NODES)(AX*4)
	PREFETCHT0   node_result(NODES)(AX*4)
	INCQ         I
	CMPQ         I, COUNT
	JNE          guess

	MOVQ keys_base+40(FP), KEY
	XORL I, I

compare:
	MOVL      (IDS)(I*4), AX
	LEAQ      (AX)(AX*4), AX
	VMOVDQU   (KEY), X0
	VPCMPEQD  (NODES)(AX*4), X0, X0
	VMOVMSKPS X0, AX
	MOVL      I, probe_wrong(PROBE)(DX*4)
	CMPL      AX, $15
	ADCQ      $0, DX                      // counts unless all four are equal
	ADDQ      $key__size, KEY
	INCQ      I
	CMPQ      I, COUNT
	JNE       compare

	MOVQ DX, wrong+80(FP)
	RET
