package codegen

import (
	"fmt"
	"unsafe"

	"github.com/lifebatch/lifebatch/internal/kernel/circuit"
)

// A script is a loop for Go to interpret. Every value lies in memory: what is not
// loaded gets a slot of the work area.
type script struct {
	prologue, turn []instruction
	body           *body
}

type instruction struct {
	op          operation
	constant    uint8
	to, x, y, z address
}

func scriptOf(b *body) *script {
	var instructions []instruction
	file := newRegisterFile(Machine{registers: spillSlots}, nil) // enough never to spill
	placeOf := func(v *value) address {
		if v.op == opLoad {
			return v.address
		}
		return slot(slotSpills + file.find(v))
	}
	for _, v := range b.steps {
		file.step = v
		next := instruction{op: v.op, constant: v.constant}
		for i, place := range []*address{&next.x, &next.y, &next.z}[:len(v.inputs)] {
			*place = placeOf(v.inputs[i])
		}
		switch v.op {
		case opStore:
			next.to = v.address
			file.used()
		case opUpdate:
			next.to, next.x = next.x, next.y
			file.used()
		default:
			next.to = slot(slotSpills + file.result())
		}
		instructions = append(instructions, next)
	}
	return &script{instructions[:b.prologue], instructions[b.prologue:], b}
}

func (s *script) run(at *[cursorCount]*byte, vectors, step, _ int) {
	var moved, strides [cursorCount]int
	for _, c := range s.body.cursors {
		if strides[c] = s.body.strides[c]; strides[c] == 0 && c.moves() {
			strides[c] = step
		}
	}
	s.execute(s.prologue, at, &moved)
	for range vectors {
		s.execute(s.turn, at, &moved)
		for _, c := range s.body.cursors {
			moved[c] += strides[c]
		}
	}
}

func (s *script) execute(instructions []instruction, at *[cursorCount]*byte, moved *[cursorCount]int) {
	words := s.body.bytes / 8
	vector := func(a *address) []uint64 {
		return unsafe.Slice((*uint64)(unsafe.Add(unsafe.Pointer(at[a.cursor]), moved[a.cursor]+a.offset)), words)
	}
	for i := range instructions {
		next := &instructions[i]
		to, x, y := vector(&next.to), vector(&next.x), vector(&next.y)
		for w := range to {
			switch next.op {
			case opAnd:
				to[w] = x[w] & y[w]
			case opAndNot:
				to[w] = x[w] &^ y[w]
			case opOr:
				to[w] = x[w] | y[w]
			case opXor:
				to[w] = x[w] ^ y[w]
			case opTernary:
				to[w] = circuit.LookUp(next.constant, x[w], y[w], vector(&next.z)[w])
			case opAdd:
				to[w] = x[w] + y[w]
			case opShiftLeft:
				to[w] = x[w] << next.constant
			case opShiftRight:
				to[w] = x[w] >> next.constant
			case opStore, opCarry, opUpdate:
				to[w] = x[w]
			default:
				panic(fmt.Sprint("codegen: the interpreter has no operation ", next.op))
			}
		}
	}
}
