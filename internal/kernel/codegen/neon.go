package codegen

import (
	"fmt"
	"slices"
)

// neon translates one loop. Its cursors are kept in R0 and up.
type neon struct {
	armEncoder
	body *body
	file *registerFile
}

// The general registers after the cursors. Go reserves R16 to R18.
const (
	vectorsRegister = 14
	stepRegister    = 15
	addressRegister = 19
	leadRegister    = 20
)

func translateToNEON(out *listing, b *body) {
	n := &neon{armEncoder: armEncoder{out}, body: b}
	n.file = newRegisterFile(b.Machine, func(register int, to address) { n.move(armStore, register, to) })
	n.loadArgument(addressRegister, argumentAt)
	for _, c := range b.cursors {
		n.emit(armLoad64, n.pointer(c), addressRegister, 8*int(c))
	}
	n.loadArgument(vectorsRegister, argumentVectors)
	n.loadArgument(stepRegister, argumentStep)
	n.loadArgument(leadRegister, argumentLead)
	for i, v := range b.steps {
		if i == b.prologue {
			n.startLoop()
		}
		n.file.step = v
		n.translate(v)
	}
	for _, c := range b.cursors {
		if stride := b.strides[c]; stride != 0 {
			n.add(n.pointer(c), n.pointer(c), stride)
		} else if c.moves() {
			n.emit(armAdd, n.pointer(c), n.pointer(c), stepRegister)
		}
	}
	n.endLoop(vectorsRegister)
}

func (n *neon) pointer(c cursor) int { return slices.Index(n.body.cursors, c) }

func (n *neon) translate(v *value) {
	var in [3]int
	for i, input := range v.inputs {
		if n.file.find(input) < 0 {
			n.move(armLoad, n.file.take(input), input.address)
		}
		in[i] = n.file.find(input)
	}
	binary := func(op armOpcode) { n.emit(op, n.file.result(), in[0], in[1]) }
	shift := func(op armOpcode) { n.emit(op, n.file.result(), in[0], int(v.constant)) }
	switch v.op {
	case opStore, opStoreSegment:
		n.move(armStore, in[0], v.address)
		n.file.used()
	case opCarry:
		n.copy(n.file.result(), in[0])
	case opUpdate:
		n.copy(in[0], in[1])
		n.file.used()
	case opPrefetch:
		n.prefetch(v.address)
	case opAnd:
		binary(armAnd)
	case opOr:
		binary(armOr)
	case opXor:
		binary(armXor)
	case opAndNot:
		binary(armAndNot)
	case opAdd:
		binary(armAddLanes)
	case opZip32:
		binary(armZip32[v.constant])
	case opZip64:
		binary(armZip64[v.constant])
	case opXor3:
		n.xor3(n.file.result(), in[0], in[1], in[2])
	case opShiftLeft:
		shift(armShiftLeft)
	case opShiftRight:
		shift(armShiftRight)
	case opShiftLeft32:
		shift(armShiftLeft32)
	case opShiftRight32:
		shift(armShiftRight32)
	case opSelect:
		n.choose(v, in[0], in[1], in[2])
	case opAddCount:
		count := n.file.take(v)
		n.emit(armCount, count, in[1], 0)
		n.emit(armSumBytes, count, count, 0)
		n.emit(armAddLanes, count, count, in[0])
		n.file.used()
	default:
		panic(fmt.Sprint("codegen: NEON has no operation ", v.op))
	}
}

// choose emits the one of NEON's three selects that overwrites a dying input.
func (n *neon) choose(v *value, mask, ifSet, ifClear int) {
	switch {
	case n.file.dies(v.inputs[0]):
		n.emit(armBSL, mask, ifSet, ifClear)
		n.file.holders[mask] = v
	case n.file.dies(v.inputs[1]):
		n.emit(armBIF, ifSet, ifClear, mask)
		n.file.holders[ifSet] = v
	case n.file.dies(v.inputs[2]):
		n.emit(armBIT, ifClear, ifSet, mask)
		n.file.holders[ifClear] = v
	default:
		to := n.file.take(v)
		n.copy(to, mask)
		n.emit(armBSL, to, ifSet, ifClear)
	}
	n.file.used()
}

func (n *neon) copy(to, from int) {
	if to != from {
		n.emit(armOr, to, from, from)
	}
}

func (n *neon) move(op armOpcode, vector int, at address) {
	n.transfer(op, vector, n.base(at), at.offset, addressRegister)
}

func (n *neon) prefetch(at address) {
	base := n.base(at)
	if !at.indexed {
		n.emit(armAdd, addressRegister, base, leadRegister)
	}
	if at.offset != 0 {
		n.add(addressRegister, addressRegister, at.offset)
	}
	n.emit(armPrefetch, 0, addressRegister, 0)
}

// base returns a register that holds an address, but for its offset.
func (n *neon) base(at address) int {
	if !at.indexed {
		return n.pointer(at.cursor)
	}
	n.emit(armLoad32, addressRegister, n.pointer(lanes), 4*at.lane)
	n.emit(armAdd, addressRegister, addressRegister, n.pointer(at.cursor))
	return addressRegister
}
