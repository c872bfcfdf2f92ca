package codegen

import (
	"fmt"
	"slices"
)

// x86 translates one loop to AVX2 or AVX-512.
type x86 struct {
	x86Encoder
	body *body
	file *registerFile

	// General registers.
	free        []int
	pointers    [cursorCount]int
	lead, entry int
	entryLane   int // whose entry of the list of lanes is in hand
}

func translateToX86(out *listing, b *body) {
	// AX counts the turns. The rest are all but the stack and frame pointers.
	x := &x86{x86Encoder: x86Encoder{out, b.ternary}, body: b, free: []int{1, 2, 3, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15}, entryLane: -1}
	x.file = newRegisterFile(b.Machine, func(register int, to address) { x.move(x.register(register), x.memory(to)) })
	counter := general(0)
	x.scalar(movq, stacked(argumentAt), counter)
	for _, c := range b.cursors {
		x.pointers[c] = x.takeGeneral()
		x.scalar(movq, operand{kind: inMemory, register: counter.register, offset: 8 * int(c)}, general(x.pointers[c]))
	}
	x.scalar(movq, stacked(argumentVectors), counter)
	if slices.ContainsFunc(b.steps, func(v *value) bool { return v.op == opPrefetch }) {
		x.lead = x.takeGeneral()
		x.scalar(movq, stacked(argumentLead), general(x.lead))
	}
	if slices.Contains(b.cursors, lanes) {
		x.entry = x.takeGeneral()
	}

	for i, v := range b.steps {
		if i == b.prologue {
			x.startLoop()
			x.entryLane = -1
		}
		x.file.step = v
		x.translate(v)
	}
	for _, c := range b.cursors {
		if stride := b.strides[c]; stride != 0 {
			x.scalar(leaq, x.memory(at(c, stride)), general(x.pointers[c]))
		} else if c.moves() {
			x.scalar(addq, stacked(argumentStep), general(x.pointers[c]))
		}
	}
	x.scalar(decq, counter, operand{})
	x.endLoop()
}

func (x *x86) takeGeneral() (number int) {
	number, x.free = x.free[0], x.free[1:]
	return number
}

func (x *x86) translate(v *value) {
	shift := func(op *opcode) { x.compute(op, v.constant, x.inRegister(v.inputs[0]), operand{}, x.result()) }
	switch v.op {
	case opStore:
		x.move(x.inRegister(v.inputs[0]), x.memory(v.address))
		x.file.used()
	case opStoreSegment:
		x.storeSegment(v)
	case opPrefetch:
		memory := x.memory(v.address)
		if !v.address.indexed {
			memory.index = x.lead
		}
		x.scalar(prefetcht0, memory, operand{})
	case opCarry:
		if from, to := x.anywhere(v.inputs[0]), x.result(); from != to {
			x.move(from, to)
		}
	case opUpdate:
		x.move(x.anywhere(v.inputs[1]), x.inRegister(v.inputs[0]))
		x.file.used()
	case opAnd:
		x.commutative(vpand, v)
	case opOr:
		x.commutative(vpor, v)
	case opXor:
		x.commutative(vpxor, v)
	case opAdd:
		x.commutative(vpaddq, v)
	case opAndNot:
		x.binary(vpandn, 0, v.inputs[1], v.inputs[0])
	case opShiftLeft:
		shift(vpsllq)
	case opShiftRight:
		shift(vpsrlq)
	case opRotateLeft:
		shift(vprolq)
	case opShiftLeft32:
		shift(vpslld)
	case opShiftRight32:
		shift(vpsrld)
	case opZip32:
		x.binary(vpunpck32[v.constant], 0, v.inputs[0], v.inputs[1])
	case opZip64:
		x.binary(vpunpck64[v.constant], 0, v.inputs[0], v.inputs[1])
	case opUnzipSegments:
		if x.evex {
			x.binary(vshufi32x4, [...]uint8{0x88, 0xdd}[v.constant], v.inputs[0], v.inputs[1])
		} else {
			x.binary(vperm2i128, [...]uint8{0x20, 0x31}[v.constant], v.inputs[0], v.inputs[1])
		}
	case opTernary:
		x.ternary(v)
	case opAddCount:
		x.addCount(v)
	default:
		panic(fmt.Sprint("codegen: x86 has no operation ", v.op))
	}
}

// binary may read the second input from memory.
func (x *x86) binary(op *opcode, immediate uint8, first, second *value) {
	register := x.inRegister(first)
	x.compute(op, immediate, x.anywhere(second), register, x.result())
}

// commutative reads whichever input it can from memory.
func (x *x86) commutative(op *opcode, v *value) {
	first, second := v.inputs[0], v.inputs[1]
	if x.folds(first) && (!x.folds(second) || len(first.uses) < len(second.uses)) {
		first, second = second, first
	}
	x.binary(op, 0, first, second)
}

func (x *x86) storeSegment(v *value) {
	const segment = 16
	from, to := x.inRegister(v.inputs[0]), x.memory(v.address)
	switch {
	case v.constant == 0:
		from.size = segment
		x.move(from, to)
	case x.evex:
		x.store(vextracti32x4, v.constant, from, to, segment)
	default:
		x.store(vextracti128, v.constant, from, to, segment)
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
		result = x.register(x.file.take(v))
		x.move(original, result)
	}
	x.compute(vpternlogq, table, third, second, result)
	x.file.used()
}

// addCount looks up the count of each nibble, and sums the bytes of each lane.
func (x *x86) addCount(v *value) {
	bits := x.inRegister(v.inputs[1])
	temporaries := []*value{{}, {}, {}}
	low, high, table := x.register(x.file.take(temporaries[0])), x.register(x.file.take(temporaries[1])), x.register(x.file.take(temporaries[2]))
	nibbles := x.memory(constant(0x0f0f0f0f).address)
	x.move(x.memory(slot(slotNibbleCounts)), table)
	x.compute(vpsrlq, 4, bits, operand{}, high)
	x.compute(vpand, 0, nibbles, bits, low)
	x.compute(vpand, 0, nibbles, high, high)
	x.compute(vpshufb, 0, low, table, low)
	x.compute(vpshufb, 0, high, table, high)
	x.compute(vpaddb, 0, low, high, low)
	x.compute(vpsadbw, 0, x.memory(slot(slotDead)), low, low)
	x.compute(vpaddq, 0, x.anywhere(v.inputs[0]), low, x.result())
	for _, temporary := range temporaries {
		x.file.release(temporary)
	}
}

func (x *x86) result() operand { return x.register(x.file.result()) }

// folds reports whether v's users should each read it from memory. With few
// registers, reading twice costs less than a register and a move, unless the
// load may straddle two cache lines.
func (x *x86) folds(v *value) bool {
	aligned := v.address.cursor != above && v.address.cursor != below && v.address.offset%x.body.bytes == 0
	return v.op == opLoad && x.file.find(v) < 0 && (len(v.uses) == 1 || len(v.uses) == 2 && aligned && !x.body.ternary)
}

func (x *x86) anywhere(v *value) operand {
	if x.folds(v) {
		return x.memory(v.address)
	}
	return x.inRegister(v)
}

func (x *x86) inRegister(v *value) operand {
	if x.file.find(v) < 0 {
		register := x.register(x.file.take(v))
		x.move(x.memory(v.address), register)
	}
	return x.register(x.file.find(v))
}

func (x *x86) move(from, to operand) {
	if from.kind == inMemory {
		x.compute(vload, 0, from, operand{}, to)
	} else { // either would copy a register, and Go's assembler picks this
		x.store(vstore, 0, from, to, from.size)
	}
}

func (x *x86) memory(a address) operand {
	memory := operand{kind: inMemory, register: x.pointers[a.cursor], offset: a.offset}
	if a.indexed {
		if x.entryLane != a.lane {
			x.scalar(movl, x.memory(at(lanes, 4*a.lane)), general(x.entry))
		}
		memory.index, x.entryLane = x.entry, a.lane
	}
	return memory
}

func (x *x86) register(number int) operand {
	return operand{kind: inVector, register: number, size: x.body.bytes}
}
