package codegen

import "slices"

type operation int

const (
	opLoad operation = iota
	opStore
	opStoreSegment // one segment of the vector
	opPrefetch     // of the address, plus the loop's lead
	opCarry        // keeps its input in a register from turn to turn
	opUpdate       // gives the first input, a carry, the second's value
	opAnd
	opAndNot // the first input, less the second
	opOr
	opXor
	opXor3
	opSelect  // the second input where the first is set, else the third
	opTernary // the first input is the top bit of the index into the table
	opShiftLeft
	opShiftRight // these two shifts and the sum act on 64-bit lanes
	opAdd
	opRotateLeft // of 64-bit lanes; only AVX-512 has it
	opShiftLeft32
	opShiftRight32
	opAddCount // adds the second input's set bits to the first's 64-bit lanes, in any of them

	// These take the first or the second half of two inputs, as the constant
	// says. A segment is 16 bytes, or the whole of a smaller vector.
	opZip32         // of each segment, and interleaves their 32-bit lanes
	opZip64         // likewise with 64-bit lanes
	opUnzipSegments // the even or the odd segments: the first input's, then the second's
)

// An address is a cursor plus an offset, and perhaps plus an entry of the list
// at the cursor named lanes.
type address struct {
	cursor  cursor
	offset  int
	indexed bool
	lane    int
	plain   bool // its bytes are a row of cells, whatever the CPU's byte order
}

func at(c cursor, offset int) address { return address{cursor: c, offset: offset} }

func slot(index int) address { return at(work, index*slotSize) }

// A value is one vector in a loop's body, and the operation that makes it.
type value struct {
	op       operation
	inputs   []*value
	address  address // of a load or a store
	constant uint8   // a truth table, a shift, a half or a segment
	needed   bool
	uses     []int // the steps that read it, of those yet to be translated
}

// A body is one turn of a loop. Loads are not among its steps: each is done
// whenever it is needed, so no store may change its memory before its last use.
type body struct {
	Machine
	name     string
	steps    []*value
	cursors  []cursor // the pointers that it uses
	prologue int      // how many of the steps are done once, before the loop

	// strides has the bytes that some cursors move each turn. The others that
	// move do so by the loop's step.
	strides map[cursor]int
}

func (b *body) symbol() string { return b.name + b.Machine.name }

func (b *body) emit(op operation, constant uint8, inputs ...*value) *value {
	v := &value{op: op, constant: constant, inputs: inputs}
	b.steps = append(b.steps, v)
	return v
}

// finish drops the steps whose values reach no store, and lists the uses of the rest.
func (b *body) finish() {
	for _, v := range b.steps {
		if v.op <= opPrefetch {
			v.need()
		}
	}
	for grew := true; grew; { // an update may need a carry that nothing else does
		grew = false
		for _, v := range b.steps {
			if v.op == opUpdate && v.inputs[0].needed && !v.needed {
				v.need()
				grew = true
			}
		}
	}
	b.steps = slices.DeleteFunc(b.steps, func(v *value) bool { return !v.needed })

	used := [cursorCount]bool{work: true}
	use := func(a address) { used[a.cursor], used[lanes] = true, used[lanes] || a.indexed }
	for i, v := range b.steps {
		if use(v.address); v.op == opCarry {
			b.prologue = i + 1
		}
		for _, input := range v.inputs {
			use(input.address)
			input.uses = append(input.uses, i)
		}
	}
	for c := range cursorCount {
		if used[c] {
			b.cursors = append(b.cursors, c)
		}
	}
}

func (v *value) need() {
	if !v.needed {
		v.needed = true
		for _, input := range v.inputs {
			input.need()
		}
	}
}

func load(from address) *value { return &value{op: opLoad, address: from} }

// constant returns a vector that repeats one of the patterns.
func constant(pattern uint32) *value {
	index := slices.Index(patterns, pattern)
	if index < 0 {
		panic("add the pattern to the list in layout.go")
	}
	return load(slot(slotPatterns + index))
}

func (b *body) store(to address, v *value) { b.emit(opStore, 0, v).address = to }

func (b *body) prefetch(at address) { b.emit(opPrefetch, 0).address = at }

// carry returns a value that the loop may update. The last one ends the prologue.
func (b *body) carry(initial *value) *value { return b.emit(opCarry, 0, initial) }

func (b *body) update(carried, next *value) { b.emit(opUpdate, 0, carried, next) }

func (b *body) and(x, y *value) *value    { return b.emit(opAnd, 0, x, y) }
func (b *body) andNot(x, y *value) *value { return b.emit(opAndNot, 0, x, y) }
func (b *body) or(x, y *value) *value     { return b.emit(opOr, 0, x, y) }
func (b *body) xor(x, y *value) *value    { return b.emit(opXor, 0, x, y) }
func (b *body) add(x, y *value) *value    { return b.emit(opAdd, 0, x, y) }

func (b *body) shiftLeft(x *value, bits uint8) *value  { return b.emit(opShiftLeft, bits, x) }
func (b *body) shiftRight(x *value, bits uint8) *value { return b.emit(opShiftRight, bits, x) }

func (b *body) table(truth uint8, x, y, z *value) *value { return b.emit(opTernary, truth, x, y, z) }

// halves returns both results of a zip or an unzip.
func (b *body) halves(op operation, x, y *value) (first, second *value) {
	return b.emit(op, 0, x, y), b.emit(op, 1, x, y)
}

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

func (b *body) or3(x, y, z *value) *value {
	if b.ternary {
		return b.table(0xFE, x, y, z)
	}
	return b.or(b.or(x, y), z)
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

// noteChange returns changes | x^y. Changes may be nil, for none.
func (b *body) noteChange(changes, x, y *value) *value {
	switch {
	case changes == nil:
		return b.xor(x, y)
	case b.ternary:
		return b.table(0xF6, changes, x, y)
	}
	return b.or(changes, b.xor(x, y))
}
