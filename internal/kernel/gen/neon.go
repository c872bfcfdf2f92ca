package main

import (
	"fmt"
	"log"
	"slices"
	"strings"
)

func neonSource(machines ...machine) string {
	var out strings.Builder
	out.WriteString("#include \"textflag.h\"\n")
	for _, m := range machines {
		for _, loop := range loopsFor(m) {
			a := &arm64{out: &out, body: loop}
			a.file = newRegisterFile(m, a.store)
			a.function()
		}
	}
	return out.String()
}

// arm64 translates one loop to NEON. Its cursors are kept in R0 and up.
type arm64 struct {
	out  *strings.Builder
	body *body
	file *registerFile
}

// The general registers after the cursors. Go reserves R16 to R18.
const (
	vectorsRegister = "R14"
	stepRegister    = "R15"
	addressRegister = "R19"
	leadRegister    = "R20"
)

func (a *arm64) line(text string) { a.out.WriteString("\t" + text + "\n") }

func (a *arm64) pointer(c cursor) string {
	return fmt.Sprint("R", slices.Index(a.body.cursors(), c))
}

func (a *arm64) function() {
	fmt.Fprintf(a.out, "\n// func %s%s\nTEXT ·%[1]s(SB), NOSPLIT, $0-32\n", a.body.symbol(), signature)
	a.line("MOVD at+0(FP), " + addressRegister)
	for _, c := range a.body.cursors() {
		a.line(fmt.Sprintf("MOVD %d(%s), %s", 8*c, addressRegister, a.pointer(c)))
	}
	a.line("MOVD vectors+8(FP), " + vectorsRegister)
	a.line("MOVD step+16(FP), " + stepRegister)
	a.line("MOVD lead+24(FP), " + leadRegister)
	for i, v := range a.body.steps {
		if i == a.body.prologue {
			a.out.WriteString("\nloop:\n")
		}
		a.file.step = v
		a.translate(v)
	}
	for _, c := range a.body.cursors() {
		if stride := a.body.strides[c]; stride != 0 {
			a.line(fmt.Sprintf("ADD $%d, %s", stride, a.pointer(c)))
		} else if c.moves() {
			a.line(fmt.Sprintf("ADD %s, %s", stepRegister, a.pointer(c)))
		}
	}
	a.line("SUBS $1, " + vectorsRegister)
	a.line("BNE loop")
	a.line("RET")
}

func (a *arm64) translate(v *value) {
	var in []int
	for _, input := range v.inputs {
		if a.file.find(input) < 0 {
			register := a.file.take(input)
			a.line(fmt.Sprintf("FMOVQ %s, F%d", a.memory(input.address), register))
		}
		in = append(in, a.file.find(input))
	}
	switch v.op {
	case opStore, opStoreSegment:
		a.store(in[0], v.address)
		a.file.used()
	case opCarry:
		if to := a.file.result(); to != in[0] {
			a.bytewise("VMOV", in[0], to)
		}
	case opUpdate:
		a.bytewise("VMOV", in[1], in[0])
		a.file.used()
	case opPrefetch:
		if v.address.indexed {
			a.line(fmt.Sprintf("PRFM %s, PLDL1KEEP", a.memory(v.address)))
			break
		}
		a.line(fmt.Sprintf("ADD %s, %s, %s", leadRegister, a.pointer(v.address.cursor), addressRegister))
		a.line(fmt.Sprintf("PRFM %d(%s), PLDL1KEEP", v.address.offset, addressRegister))
	case opAnd:
		a.bytewise("VAND", in[0], in[1], a.file.result())
	case opOr:
		a.bytewise("VORR", in[0], in[1], a.file.result())
	case opXor:
		a.bytewise("VEOR", in[0], in[1], a.file.result())
	case opXor3:
		a.bytewise("VEOR3", in[0], in[1], in[2], a.file.result())
	case opAndNot:
		// Go's assembler does not know the vector form of BIC.
		to := a.file.result()
		a.line(fmt.Sprintf("WORD $%#x // BIC V%d.16B, V%d.16B, V%d.16B", 0x4e601c00|in[1]<<16|in[0]<<5|to, to, in[0], in[1]))
	case opShiftLeft:
		a.line(fmt.Sprintf("VSHL $%d, V%d.D2, V%d.D2", v.constant, in[0], a.file.result()))
	case opShiftRight:
		a.line(fmt.Sprintf("VUSHR $%d, V%d.D2, V%d.D2", v.constant, in[0], a.file.result()))
	case opShiftLeft32:
		a.line(fmt.Sprintf("VSHL $%d, V%d.S4, V%d.S4", v.constant, in[0], a.file.result()))
	case opShiftRight32:
		a.line(fmt.Sprintf("VUSHR $%d, V%d.S4, V%d.S4", v.constant, in[0], a.file.result()))
	case opAdd:
		a.line(fmt.Sprintf("VADD V%d.D2, V%d.D2, V%d.D2", in[0], in[1], a.file.result()))
	case opZip32:
		a.line(fmt.Sprintf("VZIP%d V%d.S4, V%d.S4, V%d.S4", v.constant+1, in[1], in[0], a.file.result()))
	case opZip64:
		a.line(fmt.Sprintf("VZIP%d V%d.D2, V%d.D2, V%d.D2", v.constant+1, in[1], in[0], a.file.result()))
	case opSelect:
		a.choose(v, in[0], in[1], in[2])
	case opAddCount:
		count := a.file.take(v)
		a.bytewise("VCNT", in[1], count)
		a.line(fmt.Sprintf("VUADDLV V%d.B16, V%[1]d", count))
		a.line(fmt.Sprintf("VADD V%d.D2, V%d.D2, V%[2]d.D2", in[0], count))
		a.file.used()
	default:
		log.Fatalf("NEON has no operation %d", v.op)
	}
}

// choose emits the one of NEON's three selects that overwrites a dying input.
func (a *arm64) choose(v *value, mask, ifSet, ifClear int) {
	switch {
	case a.file.dies(v.inputs[0]):
		a.bytewise("VBSL", ifClear, ifSet, mask)
		a.file.holders[mask] = v
	case a.file.dies(v.inputs[1]):
		a.bytewise("VBIF", mask, ifClear, ifSet)
		a.file.holders[ifSet] = v
	case a.file.dies(v.inputs[2]):
		a.bytewise("VBIT", mask, ifSet, ifClear)
		a.file.holders[ifClear] = v
	default:
		to := a.file.take(v)
		a.bytewise("VMOV", mask, to)
		a.bytewise("VBSL", ifClear, ifSet, to)
	}
	a.file.used()
}

func (a *arm64) bytewise(mnemonic string, registers ...int) {
	var operands []string
	for _, number := range registers {
		operands = append(operands, fmt.Sprintf("V%d.B16", number))
	}
	a.line(mnemonic + " " + strings.Join(operands, ", "))
}

func (a *arm64) store(register int, to address) {
	a.line(fmt.Sprintf("FMOVQ F%d, %s", register, a.memory(to)))
}

// memory returns an operand for an address. A load takes a small offset, or a
// larger one that is a multiple of 16; the rest goes through a register.
func (a *arm64) memory(at address) string {
	base, offset := a.pointer(at.cursor), at.offset
	if at.indexed {
		a.line(fmt.Sprintf("MOVWU %d(%s), %s", 4*at.lane, a.pointer(lanes), addressRegister))
		a.line(fmt.Sprintf("ADD %s, %s", base, addressRegister))
		base = addressRegister
	}
	add := func(amount int) {
		if amount != 0 {
			a.line(fmt.Sprintf("ADD $%d, %s, %s", amount, base, addressRegister))
			base, offset = addressRegister, offset-amount
		}
	}
	if offset < -256 || offset > 255 {
		add(offset &^ 0xfff)
	}
	if offset%16 != 0 && offset > 255 {
		add(offset)
	}
	return fmt.Sprintf("%d(%s)", offset, base)
}
