package kernel

import (
	"sync"
	"unsafe"

	"github.com/lifebatch/lifebatch/internal/grid/rule"
	"github.com/lifebatch/lifebatch/internal/kernel/circuit"
	"github.com/lifebatch/lifebatch/internal/kernel/codegen"
)

// steps has the loop that takes a step in each layout.
type steps [codegen.Layouts]loop

// A program is a kernel's code for one rule. Life's is built in, and any other is
// compiled. Where that cannot be done, a general program gives the same cells.
type program struct {
	table    rule.Table
	steps    steps
	terms    *terms  // if the loops are the built-in ones for any B/S rule
	slowdown float64 // about how many times as long as Life it takes
	compiled bool
}

// A programCache keeps recent programs, so that all workers share one.
type programCache struct {
	sync.Mutex
	programs map[rule.Table]func() *program
}

// Slowdown estimates how many times as long a step takes under a rule as under Life.
func (k *Kernel) Slowdown(r rule.Rule) float64 { return k.programFor(r.Table()).slowdown }

// Slowdown is [Kernel.Slowdown] for the board's rule.
func (b *Board) Slowdown() float64 { return b.program.slowdown }

// SetRule chooses the rule for the steps to come.
func (b *Board) SetRule(r rule.Rule) {
	if r.Table() != b.program.table {
		b.use(b.kernel.programFor(r.Table()))
	}
}

func (b *Board) use(p *program) {
	b.program = p
	if p.terms != nil {
		b.setTerms(p.terms)
	}
}

func (k *Kernel) programFor(table rule.Table) *program {
	const mostKept = 256
	k.programCache.Lock()
	get, known := k.programCache.programs[table]
	if !known {
		if k.programCache.programs == nil || len(k.programCache.programs) == mostKept {
			k.programCache.programs = map[rule.Table]func() *program{} // boards keep those that are in use
		}
		get = sync.OnceValue(func() *program { return k.newProgram(table) })
		k.programCache.programs[table] = get
	}
	k.programCache.Unlock()
	return get()
}

func (k *Kernel) newProgram(table rule.Table) *program {
	if table == rule.Life.Table() {
		return &program{table: table, steps: k.life, slowdown: 1}
	}
	find := sync.OnceValue(func() circuit.Circuit { return circuit.Find(table, k.machine.FanIn()) })
	general := k.totalisticProgram(table)
	if general == nil {
		general = k.interpret(table, find())
	}
	if k.machine != &codegen.Portable {
		// The circuit has been checked, but not yet the machine code.
		if compiled, err := k.compile(table, find()); err == nil && k.stepSamples(compiled) == k.stepSamples(general) {
			return compiled
		}
	}
	return general
}

func (k *Kernel) compile(table rule.Table, c circuit.Circuit) (*program, error) {
	bytes, entries := k.machine.Compile(c)
	code, err := k.load(bytes)
	if err != nil {
		return nil, err
	}
	p := &program{table: table, slowdown: k.slowdownOf(c), compiled: true}
	for layout, entry := range entries {
		p.steps[layout] = func(at *cursors, vectors, step, lead int) { code.Call(entry, unsafe.Pointer(at), vectors, step, lead) }
	}
	return p, nil
}

// totalisticProgram returns the built-in loops for a B/S rule, and nil for any other.
func (k *Kernel) totalisticProgram(table rule.Table) *program {
	birth, survival, totalistic := table.Counts()
	if !totalistic {
		return nil
	}
	return &program{table: table, steps: k.totalistic, terms: termsOf(birth, survival), slowdown: 2.4}
}

func (k *Kernel) interpret(table rule.Table, c circuit.Circuit) *program {
	instructionsPerGate := 20 + 2*float64(k.vectorSize) // where compiled code has one
	return &program{table: table, steps: k.machine.Interpret(c), slowdown: instructionsPerGate * k.slowdownOf(c)}
}

// slowdownOf compares the gates of a compiled circuit with those of Life's.
func (k *Kernel) slowdownOf(c circuit.Circuit) float64 {
	lifeGates := [...]float64{circuit.TwoInputs: 15.5, circuit.ThreeInputs: 7.5}
	return max(1, c.Cost(k.machine.FanIn())/lifeGates[k.machine.FanIn()])
}
