package main

import (
	"log"
	"slices"
	"strings"

	"github.com/mmcloughlin/avo/attr"
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/pass"
	"github.com/mmcloughlin/avo/printer"
	"github.com/mmcloughlin/avo/reg"
)

func x86Source(machines ...machine) string {
	code := build.NewContext()
	for _, m := range machines {
		for _, loop := range loopsFor(m) {
			(&x86{Context: code, body: loop, file: newRegisterFile(m)}).function()
		}
	}
	file, err := code.Result()
	if err == nil {
		err = pass.Compile.Execute(file)
	}
	if err != nil {
		log.Fatal(err)
	}
	text, err := printer.NewGoAsm(printer.Config{}).Print(file)
	if err != nil {
		log.Fatal(err)
	}
	_, source, _ := strings.Cut(string(text), "\n\n") // drops avo's own header
	return source
}

// x86 translates one loop to AVX2 or AVX-512. It numbers vector registers
// itself, since avo would hand AVX2 code registers that only AVX-512 has.
type x86 struct {
	*build.Context
	body     *body
	file     *registerFile
	pointers [cursorCount]reg.Register
	lead     reg.Register
}

func (x *x86) function() {
	x.Function(x.body.symbol())
	x.Attributes(attr.NOSPLIT)
	x.SignatureExpr("func" + strings.Replace(signature, "cursors", "byte", 1))
	at := x.Load(x.Param("at"), x.GP64())
	for _, c := range x.body.cursors() {
		x.pointers[c] = x.GP64()
		x.MOVQ(operand.Mem{Base: at, Disp: 8 * int(c)}, x.pointers[c])
	}
	vectors := x.Load(x.Param("vectors"), x.GP64())
	if slices.ContainsFunc(x.body.steps, func(v *value) bool { return v.op == opPrefetch }) {
		x.lead = x.Load(x.Param("lead"), x.GP64())
	}
	step, err := x.Param("step").Resolve()
	if err != nil {
		log.Fatal(err)
	}

	x.Label("loop")
	for _, v := range x.body.steps {
		x.translate(v)
	}
	for _, c := range x.body.cursors() {
		if c.moves() {
			x.ADDQ(step.Addr, x.pointers[c])
		}
	}
	x.DECQ(vectors)
	x.JNZ(operand.LabelRef("loop"))
	x.VZEROUPPER()
	x.RET()
}

func (x *x86) translate(v *value) {
	switch v.op {
	case opStore:
		x.move(x.inRegister(v.inputs[0]), x.memory(v.address))
		x.file.used(v.inputs...)
	case opPrefetch:
		x.PREFETCHT0(operand.Mem{Base: x.pointers[v.address.cursor], Index: x.lead, Scale: 1, Disp: v.address.offset})
	case opAnd:
		x.binary(v, x.either(x.VPAND, x.VPANDQ))
	case opOr:
		x.binary(v, x.either(x.VPOR, x.VPORQ))
	case opXor:
		x.binary(v, x.either(x.VPXOR, x.VPXORQ))
	case opAndNot:
		kept, removed := x.anywhere(v.inputs[0]), x.inRegister(v.inputs[1])
		x.either(x.VPANDN, x.VPANDNQ)(kept, removed, x.result(v))
	case opShiftLeft:
		x.VPSLLQ(operand.U8(v.constant), x.inRegister(v.inputs[0]), x.result(v))
	case opShiftRight:
		x.VPSRLQ(operand.U8(v.constant), x.inRegister(v.inputs[0]), x.result(v))
	case opTernary:
		x.ternary(v)
	case opAddCount:
		x.addCount(v)
	default:
		log.Fatalf("x86 has no operation %d", v.op)
	}
}

type instruction func(a, b, result operand.Op)

func (x *x86) either(avx2 instruction, avx512 func(...operand.Op)) instruction {
	if x.body.ternary {
		return func(a, b, result operand.Op) { avx512(a, b, result) }
	}
	return avx2
}

// binary emits a commutative operation, reading an input from memory if it can.
func (x *x86) binary(v *value, emit instruction) {
	first, second := v.inputs[0], v.inputs[1]
	if x.folds(second) {
		first, second = second, first
	}
	emit(x.anywhere(first), x.inRegister(second), x.result(v))
}

// ternary emits VPTERNLOG, which overwrites its first input and may read its
// last from memory. The inputs are reordered to suit, and the table with them.
func (x *x86) ternary(v *value) {
	order := []int{0, 1, 2}
	rank := func(i int) int {
		switch input := v.inputs[i]; {
		case x.folds(input):
			return 2
		case input.uses > 1:
			return 1
		}
		return 0
	}
	slices.SortStableFunc(order, func(i, j int) int { return rank(i) - rank(j) })
	if rank(order[0]) == 1 && rank(order[2]) == 2 {
		order[0], order[2] = order[2], order[0] // a load serves as the copy
	}
	var table uint8
	for index := range 8 {
		original := 0
		for position, input := range order {
			original |= index >> (2 - position) & 1 << (2 - input)
		}
		table |= v.constant >> original & 1 << index
	}

	first := v.inputs[order[0]]
	result, second, third := x.inRegister(first), x.inRegister(v.inputs[order[1]]), x.anywhere(v.inputs[order[2]])
	if first.uses == 1 {
		x.file.holders[x.file.find(first)] = v
	} else {
		original := result
		result = x.vector(x.file.take(v))
		x.move(original, result)
	}
	x.VPTERNLOGQ(operand.U8(table), third, second, result)
	x.file.used(v.inputs...)
}

// addCount looks up the count of each nibble, and sums the bytes of each lane.
func (x *x86) addCount(v *value) {
	bits := x.inRegister(v.inputs[1])
	temporaries := []*value{{uses: 1}, {uses: 1}, {uses: 1}}
	low, high, table := x.vector(x.file.take(temporaries[0])), x.vector(x.file.take(temporaries[1])), x.vector(x.file.take(temporaries[2]))
	and := x.either(x.VPAND, x.VPANDQ)
	x.move(x.memory(slot(slotNibbleCounts)), table)
	x.VPSRLQ(operand.U8(4), bits, high)
	and(x.memory(slot(slotBits0F)), bits, low)
	and(x.memory(slot(slotBits0F)), high, high)
	x.VPSHUFB(low, table, low)
	x.VPSHUFB(high, table, high)
	x.VPADDB(low, high, low)
	x.VPSADBW(x.memory(slot(slotDead)), low, low)
	x.VPADDQ(x.anywhere(v.inputs[0]), low, x.result(v))
	x.file.used(temporaries...)
}

// result frees v's inputs, and returns a register for v.
func (x *x86) result(v *value) operand.Op {
	x.file.used(v.inputs...)
	return x.vector(x.file.take(v))
}

// folds reports whether v is a load that its one user can do itself.
func (x *x86) folds(v *value) bool { return v.op == opLoad && v.uses == 1 && x.file.find(v) < 0 }

func (x *x86) anywhere(v *value) operand.Op {
	if x.folds(v) {
		return x.memory(v.address)
	}
	return x.inRegister(v)
}

func (x *x86) inRegister(v *value) operand.Op {
	if x.file.find(v) < 0 {
		x.move(x.memory(v.address), x.vector(x.file.take(v)))
	}
	return x.vector(x.file.find(v))
}

func (x *x86) move(from, to operand.Op) {
	if x.body.ternary {
		x.VMOVDQU64(from, to)
	} else {
		x.VMOVDQU(from, to)
	}
}

func (x *x86) memory(a address) operand.Op {
	return operand.Mem{Base: x.pointers[a.cursor], Disp: a.offset}
}

func (x *x86) vector(number int) operand.Op {
	size := reg.S256
	if x.body.ternary {
		size = reg.S512
	}
	return reg.Vector.Lookup(reg.Index(number), size)
}
