package codegen

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"strings"
)

// The formats are in chapter 2 of volume 2 of Intel's Software Developer's Manual.

type operandKind uint8

const (
	absent operandKind = iota
	inGeneral
	inVector
	inMemory
	onStack
)

// An operand is a register, or memory at a general register plus an offset and an index.
type operand struct {
	kind     operandKind
	register int
	size     int // of a vector register, in bytes
	offset   int // or the argument, if on the stack
	index    int // a general register, or 0 for none
}

const stackPointer = 4

func general(number int) operand { return operand{kind: inGeneral, register: number} }

func stacked(a argument) operand {
	return operand{kind: onStack, register: stackPointer, offset: int(a)}
}

func (o operand) String() string {
	switch o.kind {
	case inVector:
		return fmt.Sprintf("%c%d", "XYZ"[o.size/32], o.register)
	case onStack:
		return argument(o.offset).String()
	case inMemory:
		text := fmt.Sprintf("%d(%s)", o.offset, general(o.register))
		if o.index != 0 {
			text += fmt.Sprintf("(%s*1)", general(o.index))
		}
		return text
	}
	return strings.Fields("AX CX DX BX SP BP SI DI R8 R9 R10 R11 R12 R13 R14 R15")[o.register]
}

// An opcode is an instruction, as Go's assembler names it and as the CPU reads it.
type opcode struct {
	name, suffix512 string
	prefix, table   byte // numbered as in a VEX prefix
	code            byte
	wide            bool // the W bit, which AVX2's instructions leave clear
	extension       int  // takes a register's place in some instructions
	immediate       bool // a byte follows
}

const (
	prefix66, prefixF3            = 1, 2
	table0F, table0F38, table0F3A = 1, 2, 3
)

func packed(name, suffix512 string, code byte, wide bool) *opcode {
	return &opcode{name: name, suffix512: suffix512, prefix: prefix66, table: table0F, code: code, wide: wide}
}

func shifting(name string, code byte, extension int, wide bool) *opcode {
	return &opcode{name: name, prefix: prefix66, table: table0F, code: code, wide: wide, extension: extension, immediate: true}
}

func selecting(name string, code byte, wide bool) *opcode {
	return &opcode{name: name, prefix: prefix66, table: table0F3A, code: code, wide: wide, immediate: true}
}

var (
	vload  = &opcode{name: "VMOVDQU", suffix512: "64", prefix: prefixF3, table: table0F, code: 0x6F, wide: true}
	vstore = &opcode{name: "VMOVDQU", suffix512: "64", prefix: prefixF3, table: table0F, code: 0x7F, wide: true}

	vpand, vpandn = packed("VPAND", "Q", 0xDB, true), packed("VPANDN", "Q", 0xDF, true)
	vpor, vpxor   = packed("VPOR", "Q", 0xEB, true), packed("VPXOR", "Q", 0xEF, true)
	vpaddb        = packed("VPADDB", "", 0xFC, false)
	vpaddq        = packed("VPADDQ", "", 0xD4, true)
	vpsadbw       = packed("VPSADBW", "", 0xF6, false)
	vpshufb       = &opcode{name: "VPSHUFB", prefix: prefix66, table: table0F38}
	vpunpck32     = [2]*opcode{packed("VPUNPCKLDQ", "", 0x62, false), packed("VPUNPCKHDQ", "", 0x6A, false)}
	vpunpck64     = [2]*opcode{packed("VPUNPCKLQDQ", "", 0x6C, true), packed("VPUNPCKHQDQ", "", 0x6D, true)}

	vpslld, vpsrld = shifting("VPSLLD", 0x72, 6, false), shifting("VPSRLD", 0x72, 2, false)
	vpsllq, vpsrlq = shifting("VPSLLQ", 0x73, 6, true), shifting("VPSRLQ", 0x73, 2, true)
	vprolq         = shifting("VPROLQ", 0x72, 1, true)

	vperm2i128, vshufi32x4      = selecting("VPERM2I128", 0x46, false), selecting("VSHUFI32X4", 0x43, false)
	vextracti128, vextracti32x4 = selecting("VEXTRACTI128", 0x39, false), selecting("VEXTRACTI32X4", 0x39, false)
	vpternlogq                  = selecting("VPTERNLOGQ", 0x25, true)

	movq       = &opcode{name: "MOVQ", code: 0x8B, wide: true}
	movl       = &opcode{name: "MOVL", code: 0x8B}
	addq       = &opcode{name: "ADDQ", code: 0x03, wide: true}
	leaq       = &opcode{name: "LEAQ", code: 0x8D, wide: true}
	decq       = &opcode{name: "DECQ", code: 0xFF, wide: true, extension: 1}
	prefetcht0 = &opcode{name: "PREFETCHT0", table: table0F, code: 0x18, extension: 1}
)

// An x86Encoder writes instructions, whose operands come in Go's order: the result is last.
type x86Encoder struct {
	*listing
	evex bool // AVX-512's prefix, in place of VEX
}

// scalar writes an instruction for general registers. Only from may be in memory.
func (e x86Encoder) scalar(op *opcode, from, to operand) {
	e.print(op, 0, from, to)
	register := to.register | op.extension
	if rex := bit(op.wide)<<3 | register>>3<<2 | from.index>>3<<1 | from.register>>3; rex != 0 {
		e.code = append(e.code, byte(0x40|rex))
	}
	if op.table == table0F {
		e.code = append(e.code, 0x0F)
	}
	e.code = append(e.code, op.code)
	e.modRM(register, from, 1)
}

// compute writes a vector instruction. Only second may be in memory, and first may be absent.
func (e x86Encoder) compute(op *opcode, immediate uint8, second, first, result operand) {
	e.print(op, immediate, second, first, result)
	if op.extension != 0 {
		e.vector(op, immediate, op.extension, result.register, second, result.size, result.size)
	} else {
		e.vector(op, immediate, result.register, first.register, second, result.size, result.size)
	}
}

// store writes an instruction that stores so many bytes of a vector, in memory or a register.
func (e x86Encoder) store(op *opcode, immediate uint8, from, to operand, bytes int) {
	e.print(op, immediate, from, to)
	e.vector(op, immediate, from.register, 0, to, from.size, bytes)
}

func (e x86Encoder) vector(op *opcode, immediate uint8, register, other int, rm operand, size, bytesInMemory int) {
	// The prefixes hold the high bits of registers' numbers, inverted.
	high := register>>3&1<<7 | (rm.index>>3|rm.register>>4)<<6 | rm.register>>3&1<<5
	middle, length, scale := ^other&15<<3|int(op.prefix), size/32, 1
	switch {
	case e.evex:
		e.code = append(e.code, 0x62, byte(high|register&16)^0xF0|op.table, byte(bit(op.wide)<<7|middle|4), byte(length<<5|^other&16>>1))
		scale = bytesInMemory
	case high&0x60 == 0 && op.table == table0F:
		e.code = append(e.code, 0xC5, byte(high^0x80|middle|length<<2))
	default:
		e.code = append(e.code, 0xC4, byte(high^0xE0)|op.table, byte(middle|length<<2))
	}
	e.code = append(e.code, op.code)
	if e.modRM(register, rm, scale); op.immediate {
		e.code = append(e.code, immediate)
	}
}

// modRM writes the operands. An offset of one byte counts in units of scale.
func (e x86Encoder) modRM(register int, rm operand, scale int) {
	const noOffset, byteOffset, longOffset, direct = 0x00, 0x40, 0x80, 0xC0
	const usesSIB, needsOffset, noIndex = 4, 5, 4 // numbers of registers that mean something else
	if rm.kind == inGeneral || rm.kind == inVector {
		e.code = append(e.code, byte(direct|register&7<<3|rm.register&7))
		return
	}
	offset, mode := rm.offset, longOffset
	if rm.kind == onStack {
		offset = argument(offset).offset()
	}
	if offset == 0 && rm.register&7 != needsOffset {
		mode = noOffset
	} else if offset == int(int8(offset/scale))*scale {
		mode = byteOffset
	}
	if rm.index != 0 || rm.register&7 == usesSIB {
		e.code = append(e.code, byte(mode|register&7<<3|usesSIB), byte(cmp.Or(rm.index, noIndex)&7<<3|rm.register&7))
	} else {
		e.code = append(e.code, byte(mode|register&7<<3|rm.register&7))
	}
	switch mode {
	case byteOffset:
		e.code = append(e.code, byte(offset/scale))
	case longOffset:
		e.code = binary.LittleEndian.AppendUint32(e.code, uint32(offset))
	}
}

// endLoop jumps back unless the last result was zero, and otherwise returns.
func (e x86Encoder) endLoop() {
	e.line("JNZ loop")
	e.code = append(e.code, 0x0F, 0x85)
	e.code = binary.LittleEndian.AppendUint32(e.code, uint32(e.loop-len(e.code)-4))
	e.line("VZEROUPPER")
	e.line("RET")
	e.code = append(e.code, 0xC5, 0xF8, 0x77, 0xC3)
}

func (e x86Encoder) print(op *opcode, immediate uint8, operands ...operand) {
	if e.text == nil {
		return
	}
	name, words := op.name, []string(nil)
	if e.evex {
		name += op.suffix512
	}
	if op.immediate {
		words = append(words, fmt.Sprintf("$0x%02x", immediate))
	}
	for _, o := range operands {
		if o.kind != absent {
			words = append(words, o.String())
		}
	}
	e.line(name + " " + strings.Join(words, ", "))
}

func bit(set bool) int {
	if set {
		return 1
	}
	return 0
}
