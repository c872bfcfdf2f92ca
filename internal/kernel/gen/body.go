package main

import "slices"

type operation int

const (
	opLoad operation = iota
	opStore
	opPrefetch // of the address, plus the loop's lead
	opAnd
	opAndNot // the first input, less the second
	opOr
	opXor
	opXor3
	opSelect  // the second input where the first is set, else the third
	opTernary // the first input is the top bit of the index into the table
	opShiftLeft
	opShiftRight // both shifts act on 64-bit lanes
	opAddCount   // adds the second input's set bits to the first's 64-bit lanes, in any of them
)

type address struct {
	cursor cursor
	offset int
}

func slot(index int) address { return address{work, index * slotSize} }

// A value is one vector in a loop's body, and the operation that makes it.
type value struct {
	op       operation
	inputs   []*value
	address  address // of a load or a store
	constant uint8   // a truth table or a shift
	uses     int     // those that are yet to be translated
}

// A body is one turn of a loop. Loads are not among its steps: each is done
// when first needed, so no store may change its memory before then.
type body struct {
	machine
	name  string
	steps []*value
}

func (b *body) symbol() string { return b.name + b.machine.name }

// cursors lists the pointers that the body uses.
func (b *body) cursors() []cursor {
	var used []cursor
	for _, step := range b.steps {
		if step.op == opAddCount {
			used = append(used, work)
		}
		for _, v := range append([]*value{step}, step.inputs...) {
			if v.op == opLoad || v.op == opStore || v.op == opPrefetch {
				used = append(used, v.address.cursor)
			}
		}
	}
	slices.Sort(used)
	return slices.Compact(used)
}

func (b *body) emit(op operation, constant uint8, inputs ...*value) *value {
	for _, input := range inputs {
		input.uses++
	}
	v := &value{op: op, constant: constant, inputs: inputs}
	b.steps = append(b.steps, v)
	return v
}

func load(from address) *value { return &value{op: opLoad, address: from} }

func (b *body) store(to address, v *value) { b.emit(opStore, 0, v).address = to }

func (b *body) prefetch(at address) { b.emit(opPrefetch, 0).address = at }

func (b *body) and(x, y *value) *value    { return b.emit(opAnd, 0, x, y) }
func (b *body) andNot(x, y *value) *value { return b.emit(opAndNot, 0, x, y) }
func (b *body) or(x, y *value) *value     { return b.emit(opOr, 0, x, y) }
func (b *body) xor(x, y *value) *value    { return b.emit(opXor, 0, x, y) }

func (b *body) shiftLeft(x *value, bits uint8) *value  { return b.emit(opShiftLeft, bits, x) }
func (b *body) shiftRight(x *value, bits uint8) *value { return b.emit(opShiftRight, bits, x) }

func (b *body) table(truth uint8, x, y, z *value) *value { return b.emit(opTernary, truth, x, y, z) }

// The gates below take as few operations as the machine allows.

func (b *body) parity(x, y, z *value) *value {
	switch {
	case b.ternary:
		return b.table(0x96, x, y, z)
	case b.xor3:
		return b.emit(opXor3, 0, x, y, z)
	}
	return b.xor(b.xor(x, y), z)
}

// choose returns x where the mask is set, and y elsewhere.
func (b *body) choose(mask, x, y *value) *value {
	switch {
	case b.ternary:
		return b.table(0xCA, mask, x, y)
	case b.selects:
		return b.emit(opSelect, 0, mask, x, y)
	}
	return b.xor(b.and(b.xor(x, y), mask), y)
}

// flipIf returns x ^ y&z.
func (b *body) flipIf(x, y, z *value) *value {
	if b.ternary {
		return b.table(0x78, x, y, z)
	}
	return b.xor(b.and(y, z), x)
}

// registerFile hands out vector registers by number.
type registerFile struct {
	holders []*value
}

func newRegisterFile(m machine) *registerFile {
	return &registerFile{holders: make([]*value, m.registers)}
}

// find returns the register that holds v, or -1.
func (f *registerFile) find(v *value) int { return slices.Index(f.holders, v) }

func (f *registerFile) take(v *value) int {
	free := f.find(nil)
	if free < 0 {
		panic("out of vector registers")
	}
	f.holders[free] = v
	return free
}

// used notes one use of each value, and frees the registers of those now dead.
func (f *registerFile) used(values ...*value) {
	for _, v := range values {
		if v.uses--; v.uses == 0 && f.find(v) >= 0 {
			f.holders[f.find(v)] = nil
		}
	}
}
