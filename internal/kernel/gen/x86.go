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
			x := &x86{Context: code, body: loop}
			x.file = newRegisterFile(loop.machine, func(register int, to address) { x.move(x.vector(register), x.memory(to)) })
			x.function()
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
	entries  map[int]reg.Register // of the list of lanes: the one in hand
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

	for i, v := range x.body.steps {
		if i == x.body.prologue {
			x.Label("loop")
		}
		x.file.step = v
		x.translate(v)
	}
	for _, c := range x.body.cursors() {
		if stride := x.body.strides[c]; stride != 0 {
			x.ADDQ(operand.U32(stride), x.pointers[c])
		} else if c.moves() {
			x.ADDQ(step.Addr, x.pointers[c])
		}
	}
	x.DECQ(vectors)
	x.JNZ(operand.LabelRef("loop"))
	x.VZEROUPPER()
	x.RET()
}

func (x *x86) translate(v *value) {
	amount := operand.U8(v.constant)
	switch v.op {
	case opStore:
		x.move(x.inRegister(v.inputs[0]), x.memory(v.address))
		x.file.used()
	case opStoreSegment:
		x.storeSegment(v)
	case opPrefetch:
		memory := x.memory(v.address)
		if !v.address.indexed {
			memory.Index, memory.Scale = x.lead, 1
		}
		x.PREFETCHT0(memory)
	case opCarry:
		if from, to := x.anywhere(v.inputs[0]), x.result(); from != to {
			x.move(from, to)
		}
	case opUpdate:
		x.move(x.anywhere(v.inputs[1]), x.inRegister(v.inputs[0]))
		x.file.used()
	case opAnd:
		x.commutative(v, x.either(x.VPAND, x.VPANDQ))
	case opOr:
		x.commutative(v, x.either(x.VPOR, x.VPORQ))
	case opXor:
		x.commutative(v, x.either(x.VPXOR, x.VPXORQ))
	case opAdd:
		x.commutative(v, plain(x.VPADDQ))
	case opAndNot:
		x.binary(v.inputs[1], v.inputs[0], x.either(x.VPANDN, x.VPANDNQ))
	case opShiftLeft:
		x.VPSLLQ(amount, x.inRegister(v.inputs[0]), x.result())
	case opShiftRight:
		x.VPSRLQ(amount, x.inRegister(v.inputs[0]), x.result())
	case opShiftLeft32:
		x.VPSLLD(amount, x.inRegister(v.inputs[0]), x.result())
	case opShiftRight32:
		x.VPSRLD(amount, x.inRegister(v.inputs[0]), x.result())
	case opZip32:
		x.binary(v.inputs[0], v.inputs[1], [...]instruction{plain(x.VPUNPCKLDQ), plain(x.VPUNPCKHDQ)}[v.constant])
	case opZip64:
		x.binary(v.inputs[0], v.inputs[1], [...]instruction{plain(x.VPUNPCKLQDQ), plain(x.VPUNPCKHQDQ)}[v.constant])
	case opUnzipSegments:
		x.binary(v.inputs[0], v.inputs[1], func(second, first, result operand.Op) {
			if x.body.ternary {
				x.VSHUFI32X4([...]operand.U8{0x88, 0xdd}[v.constant], second, first, result)
			} else {
				x.VPERM2I128([...]operand.U8{0x20, 0x31}[v.constant], second, first, result)
			}
		})
	case opTernary:
		x.ternary(v)
	case opAddCount:
		x.addCount(v)
	default:
		log.Fatalf("x86 has no operation %d", v.op)
	}
}

// An instruction takes its operands in Go's order. Only second may be in memory.
type instruction func(second, first, result operand.Op)

// plain drops the masks that an AVX-512 instruction may take.
func plain(emit func(...operand.Op)) instruction {
	return func(second, first, result operand.Op) { emit(second, first, result) }
}

func (x *x86) either(avx2 instruction, avx512 func(...operand.Op)) instruction {
	if x.body.ternary {
		return plain(avx512)
	}
	return avx2
}

func (x *x86) binary(first, second *value, emit instruction) {
	register := x.inRegister(first)
	emit(x.anywhere(second), register, x.result())
}

// commutative reads whichever input it can from memory.
func (x *x86) commutative(v *value, emit instruction) {
	first, second := v.inputs[0], v.inputs[1]
	if x.folds(first) && (!x.folds(second) || len(first.uses) < len(second.uses)) {
		first, second = second, first
	}
	x.binary(first, second, emit)
}

func (x *x86) storeSegment(v *value) {
	from, to := x.inRegister(v.inputs[0]), x.memory(v.address)
	switch {
	case v.constant == 0:
		x.move(reg.Vector.Lookup(reg.Index(x.file.find(v.inputs[0])), reg.S128), to)
	case x.body.ternary:
		x.VEXTRACTI32X4(operand.U8(v.constant), from, to)
	default:
		x.VEXTRACTI128(operand.U8(v.constant), from, to)
	}
	x.file.used()
}

// ternary emits VPTERNLOG, which overwrites its first input and may read its
// last from memory. The inputs are reordered to suit, and the table with them.
func (x *x86) ternary(v *value) {
	order := []int{0, 1, 2}
	rank := func(i int) int {
		switch input := v.inputs[i]; {
		case x.folds(input):
			return 2
		case !x.file.dies(input):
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
	if x.file.dies(first) {
		x.file.holders[x.file.find(first)] = v
	} else {
		original := result
		result = x.vector(x.file.take(v))
		x.move(original, result)
	}
	x.VPTERNLOGQ(operand.U8(table), third, second, result)
	x.file.used()
}

// addCount looks up the count of each nibble, and sums the bytes of each lane.
func (x *x86) addCount(v *value) {
	bits := x.inRegister(v.inputs[1])
	temporaries := []*value{{}, {}, {}}
	low, high, table := x.vector(x.file.take(temporaries[0])), x.vector(x.file.take(temporaries[1])), x.vector(x.file.take(temporaries[2]))
	and := x.either(x.VPAND, x.VPANDQ)
	x.move(x.memory(slot(slotNibbleCounts)), table)
	x.VPSRLQ(operand.U8(4), bits, high)
	and(x.memory(constant(0x0f0f0f0f).address), bits, low)
	and(x.memory(constant(0x0f0f0f0f).address), high, high)
	x.VPSHUFB(low, table, low)
	x.VPSHUFB(high, table, high)
	x.VPADDB(low, high, low)
	x.VPSADBW(x.memory(slot(slotDead)), low, low)
	x.VPADDQ(x.anywhere(v.inputs[0]), low, x.result())
	for _, temporary := range temporaries {
		x.file.release(temporary)
	}
}

func (x *x86) result() operand.Op { return x.vector(x.file.result()) }

// folds reports whether v's users should each read it from memory. With few
// registers, reading twice costs less than a register and a move, unless the
// load may straddle two cache lines.
func (x *x86) folds(v *value) bool {
	aligned := v.address.cursor != above && v.address.cursor != below && v.address.offset%x.body.bytes == 0
	return v.op == opLoad && x.file.find(v) < 0 && (len(v.uses) == 1 || len(v.uses) == 2 && aligned && !x.body.ternary)
}

func (x *x86) anywhere(v *value) operand.Op {
	if x.folds(v) {
		return x.memory(v.address)
	}
	return x.inRegister(v)
}

func (x *x86) inRegister(v *value) operand.Op {
	if x.file.find(v) < 0 {
		register := x.vector(x.file.take(v))
		x.move(x.memory(v.address), register)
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

func (x *x86) memory(a address) operand.Mem {
	memory := operand.Mem{Base: x.pointers[a.cursor], Disp: a.offset}
	if a.indexed {
		if x.entries[a.lane] == nil {
			entry := x.GP64()
			x.MOVL(operand.Mem{Base: x.pointers[lanes], Disp: 4 * a.lane}, entry.As32())
			x.entries = map[int]reg.Register{a.lane: entry}
		}
		memory.Index, memory.Scale = x.entries[a.lane], 1
	}
	return memory
}

func (x *x86) vector(number int) operand.Op {
	size := reg.S256
	if x.body.ternary {
		size = reg.S512
	}
	return reg.Vector.Lookup(reg.Index(number), size)
}
