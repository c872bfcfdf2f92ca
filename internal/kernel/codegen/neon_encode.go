package codegen

import (
	"cmp"
	"encoding/binary"
	"fmt"
)

// The formats are in chapter C4 of the Arm Architecture Reference Manual.

// An armOpcode is an instruction with up to three fields, for registers or a number.
type armOpcode struct {
	text string // for Go's assembler; [1] is the result, and [2] and [3] the operands
	bits uint32

	// The last operand is multiplied by this to put it in its field.
	last int
}

func bytewise(name string, bits uint32) armOpcode {
	return armOpcode{name + " V%[3]d.B16, V%[2]d.B16, V%[1]d.B16", bits, 1 << 16}
}

func lanewise(name, lanes string, bits uint32) armOpcode {
	return armOpcode{fmt.Sprintf("%s V%%[3]d.%[2]s, V%%[2]d.%[2]s, V%%[1]d.%[2]s", name, lanes), bits, 1 << 16}
}

// shiftBy adds the amount to a field that starts at the lane's size, or takes it from twice that.
func shiftBy(name, lanes string, bits uint32, sign int) armOpcode {
	return armOpcode{fmt.Sprintf("%s $%%[3]d, V%%[2]d.%[2]s, V%%[1]d.%[2]s", name, lanes), bits, sign << 16}
}

var (
	armAnd, armOr, armXor  = bytewise("VAND", 0x4E201C00), bytewise("VORR", 0x4EA01C00), bytewise("VEOR", 0x6E201C00)
	armBSL, armBIT, armBIF = bytewise("VBSL", 0x6E601C00), bytewise("VBIT", 0x6EA01C00), bytewise("VBIF", 0x6EE01C00)
	armAddLanes            = lanewise("VADD", "D2", 0x4EE08400)
	armZip32               = [2]armOpcode{lanewise("VZIP1", "S4", 0x4E803800), lanewise("VZIP2", "S4", 0x4E807800)}
	armZip64               = [2]armOpcode{lanewise("VZIP1", "D2", 0x4EC03800), lanewise("VZIP2", "D2", 0x4EC07800)}
	armCount               = armOpcode{"VCNT V%[2]d.B16, V%[1]d.B16", 0x4E205800, 0}
	armSumBytes            = armOpcode{"VUADDLV V%[2]d.B16, V%[1]d", 0x6E303800, 0}

	// Go's assembler does not know the vector form of BIC.
	armAndNot = armOpcode{"WORD $%#[4]x // BIC V%[1]d.16B, V%[2]d.16B, V%[3]d.16B", 0x4E601C00, 1 << 16}

	armShiftLeft, armShiftRight     = shiftBy("VSHL", "D2", 0x4F405400, 1), shiftBy("VUSHR", "D2", 0x6F800400, -1)
	armShiftLeft32, armShiftRight32 = shiftBy("VSHL", "S4", 0x4F205400, 1), shiftBy("VUSHR", "S4", 0x6F400400, -1)

	// These take offsets that are multiples of the size of what they move.
	armLoad     = armOpcode{"FMOVQ %[3]d(R%[2]d), F%[1]d", 0x3DC00000, 1 << 10 / 16}
	armStore    = armOpcode{"FMOVQ F%[1]d, %[3]d(R%[2]d)", 0x3D800000, 1 << 10 / 16}
	armLoad64   = armOpcode{"MOVD %[3]d(R%[2]d), R%[1]d", 0xF9400000, 1 << 10 / 8}
	armLoad32   = armOpcode{"MOVWU %[3]d(R%[2]d), R%[1]d", 0xB9400000, 1 << 10 / 4}
	armPrefetch = armOpcode{"PRFM %[3]d(R%[2]d), PLDL1KEEP", 0xF9800000, 1 << 10 / 8}

	armAdd          = armOpcode{"ADD R%[3]d, R%[2]d, R%[1]d", 0x8B000000, 1 << 16}
	armAddNumber    = armOpcode{"ADD $%[3]d, R%[2]d, R%[1]d", 0x91000000, 1 << 10}
	armAddPages     = armOpcode{"ADD $(%[3]d<<12), R%[2]d, R%[1]d", 0x91400000, 1 << 10}
	armSubtractPage = armOpcode{"SUB $(%[3]d<<12), R%[2]d, R%[1]d", 0xD1400000, 1 << 10}
	armCountDown    = armOpcode{"SUBS $%[3]d, R%[2]d, R%[1]d", 0xF1000000, 1 << 10}
)

// An armEncoder writes instructions, whose result comes first.
type armEncoder struct{ *listing }

func (e armEncoder) emit(op armOpcode, result, first, last int) {
	word := op.bits + uint32(last*op.last+first<<5+result)
	if e.word(word); e.text != nil {
		e.line(fmt.Sprintf(op.text, result, first, last, word))
	}
}

func (e armEncoder) word(word uint32) { e.code = binary.LittleEndian.AppendUint32(e.code, word) }

func (e armEncoder) xor3(result, x, y, z int) {
	if e.word(0xCE000000 | uint32(y<<16|z<<10|x<<5|result)); e.text != nil {
		e.line(fmt.Sprintf("VEOR3 V%d.B16, V%d.B16, V%d.B16, V%d.B16", z, y, x, result))
	}
}

func (e armEncoder) loadArgument(register int, a argument) {
	const stackPointer = 31
	if e.word(armLoad64.bits + uint32(a.offset()*armLoad64.last+stackPointer<<5+register)); e.text != nil {
		e.line(fmt.Sprintf("MOVD %s, R%d", a, register))
	}
}

// transfer loads or stores a vector at a register plus an offset, which it may sum in scratch.
func (e armEncoder) transfer(op armOpcode, vector, base, offset, scratch int) {
	const scaled = 1 << 24 // without which the offset is any from -256 to 255
	switch {
	case offset%16 == 0 && 0 <= offset && offset < 16<<12:
		e.emit(op, vector, base, offset)
	case -256 <= offset && offset < 256:
		op.bits, op.last = op.bits&^scaled|uint32(offset&0x1FF)<<12, 0
		e.emit(op, vector, base, offset)
	default:
		// An offset just short of a page is a small one back from the next.
		part := cmp.Or((offset+256)&^0xFFF, offset)
		e.add(scratch, base, part)
		e.transfer(op, vector, scratch, offset-part, scratch)
	}
}

// add adds any number under 2^24.
func (e armEncoder) add(result, to, number int) {
	if pages := number >> 12; pages > 0 {
		e.emit(armAddPages, result, to, pages)
		to = result
	} else if pages < 0 {
		e.emit(armSubtractPage, result, to, -pages)
		to = result
	}
	if number&0xFFF != 0 || to != result {
		e.emit(armAddNumber, result, to, number&0xFFF)
	}
}

// endLoop counts a register down and jumps back, or returns once it is zero.
func (e armEncoder) endLoop(counter int) {
	e.emit(armCountDown, counter, counter, 1)
	e.line("BNE loop")
	e.word(0x54000001 | uint32((e.loop-len(e.code))/4&0x7FFFF)<<5)
	e.line("RET")
	e.word(0xD65F03C0)
}
