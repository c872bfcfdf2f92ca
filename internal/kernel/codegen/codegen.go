// Package codegen describes each of the kernels' loops once, and translates it for
// every instruction set: to source files for what is built in, and to machine code
// for a rule that is known only when a run starts.
//
// circuits.go says what to compute. loops.go, blocks.go and soups.go lay that out
// over memory, as loops with straight-line bodies (body.go). x86.go, neon.go,
// portable.go and interpret.go translate those.
package codegen

import "github.com/lifebatch/lifebatch/internal/kernel/circuit"

// A Machine is an instruction set, as far as the loops care.
type Machine struct {
	name      string // ends the name of each function
	bytes     int    // in a vector
	registers int
	ternary   bool // any function of three inputs is one gate
	selects   bool // a bitwise select is one gate
	xor3      bool // so is a three-way exclusive or
}

var (
	Portable = Machine{name: "Portable", bytes: 8, registers: 16}
	AVX2     = Machine{name: "AVX2", bytes: 32, registers: 16}
	AVX512   = Machine{name: "AVX512", bytes: 64, registers: 32, ternary: true}
	NEON     = Machine{name: "NEON", bytes: 16, registers: 32, selects: true}
	SHA3     = Machine{name: "SHA3", bytes: 16, registers: 32, selects: true, xor3: true} // NEON with that extension
)

func (m Machine) lanes() int        { return m.bytes / 4 }
func (m Machine) segments() int     { return max(1, m.bytes/16) }
func (m Machine) segmentLanes() int { return m.bytes / m.segments() / 4 }

// FanIn returns the kind of circuit that suits the machine.
func (m Machine) FanIn() circuit.FanIn {
	if m.ternary {
		return circuit.ThreeInputs
	}
	return circuit.TwoInputs
}

// A Layout is a way in which cells lie in memory. Each has one loop that depends on the rule.
type Layout int

const (
	Planes Layout = iota
	Windows
	Soups

	// Layouts is how many there are.
	Layouts
)

var layouts = [Layouts]struct {
	name string
	step func(*body, ruleGates)
}{
	Planes:  {"Planes", (*body).stepPlanes},
	Windows: {"Windows", (*body).stepWindows},
	Soups:   {"Soups", (*body).stepSoups},
}

func (m Machine) describe(name string, steps func(*body)) *body {
	b := &body{Machine: m, name: name}
	steps(b)
	b.finish()
	return b
}

func (m Machine) describeStep(ruleName string, rule ruleGates, layout Layout) *body {
	return m.describe("step"+ruleName+layouts[layout].name, func(b *body) { layouts[layout].step(b, rule) })
}

// Compile returns machine code that steps each layout by a circuit, and where each
// loop starts in it. They take their arguments as Go's assembly functions do. The
// machine must not be Portable.
func (m Machine) Compile(c circuit.Circuit) (code []byte, entries [Layouts]int) {
	const alignment = 64
	out := listing{code: make([]byte, 0, 8<<10)}
	for layout := range Layouts {
		out.code = append(out.code, make([]byte, -len(out.code)&(alignment-1))...)
		entries[layout] = len(out.code)
		out.add(m.describeStep("", gatesOf(c), layout))
	}
	return out.code, entries
}

// Interpret is Compile for where no new machine code can run. The loops work on
// vectors of the machine's size, in Go.
func (m Machine) Interpret(c circuit.Circuit) (loops [Layouts]Loop) {
	m.selects, m.xor3 = false, false
	for layout := range Layouts {
		loops[layout] = scriptOf(m.describeStep("", gatesOf(c), layout)).run
	}
	return loops
}

// A Loop does its work on one or more vectors, moving by step bytes after each.
// It may prefetch what lies lead bytes from what it reads, which need not exist.
type Loop = func(at *[cursorCount]*byte, vectors, step, lead int)
