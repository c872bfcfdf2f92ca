package kernel

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"strings"
	"testing"

	"github.com/lifebatch/lifebatch/internal/grid/rule"
	"github.com/lifebatch/lifebatch/internal/kernel/circuit"
	"github.com/lifebatch/lifebatch/internal/kernel/codegen"
	"github.com/lifebatch/lifebatch/internal/kernel/jit"
	"github.com/lifebatch/lifebatch/internal/reference/ruletest"
)

// refusing returns a kernel on a system that allows no executable memory.
func refusing(k *Kernel) *Kernel {
	refused := newKernel(k.name+" without compiling", k.loops)
	refused.load = func([]byte) (*jit.Code, error) { return nil, errors.New("refused") }
	return refused
}

// everyKernel has those that this CPU can run, with compiling and without.
var everyKernel = func() (kernels []*Kernel) {
	for _, k := range available[:len(available)-1] {
		kernels = append(kernels, k, refusing(k))
	}
	return append(kernels, available[len(available)-1])
}()

// randomRule takes turns among the kinds of rule that get different circuits.
func randomRule(random *rand.Rand, turn int) rule.Rule {
	families := []func(*rand.Rand) rule.Table{ruletest.Totalistic, ruletest.Isotropic, ruletest.NearLife, ruletest.FewCells, ruletest.Any}
	return rule.FromTable(families[turn%len(families)](random))
}

// A fault in the compiler would otherwise show only as a slow run.
func TestKernelsCompileEveryKindOfRule(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for turn := range 20 {
		table := randomRule(random, turn).Table()
		for _, k := range available[:len(available)-1] {
			if !k.programFor(table).compiled {
				t.Errorf("%s did not compile %x", k.name, table)
			}
		}
	}
}

func TestKernelsRejectWrongMachineCode(t *testing.T) {
	highLife, seeds := rule.FromCounts(1<<3|1<<6, 1<<2|1<<3).Table(), rule.FromCounts(1<<2, 0).Table()
	for _, k := range available[:len(available)-1] {
		faulty := newKernel(k.name, k.loops)
		faulty.load = func([]byte) (*jit.Code, error) {
			// Changing one gate's kind leaves the loops where they were.
			c := circuit.Find(highLife, k.machine.FanIn())
			last := &c.Gates[len(c.Gates)-1]
			if last.Inputs[2] != circuit.Dead {
				last.Table ^= 0xFF
			} else if last.Table == circuit.X^circuit.Y {
				last.Table = circuit.X & circuit.Y
			} else {
				last.Table = circuit.X ^ circuit.Y
			}
			code, _ := k.machine.Compile(c)
			return jit.Load(code)
		}
		if faulty.programFor(highLife).compiled || !k.programFor(seeds).compiled {
			t.Errorf("%s cannot tell wrong machine code from right", k.name)
		}
	}
}

func TestSamplesHoldEveryNeighbourhood(t *testing.T) {
	k := available[0]
	stepUnder := func(c circuit.Circuit) [codegen.Layouts]uint64 {
		return k.stepSamples(&program{steps: k.machine.Interpret(c)})
	}
	allDie := stepUnder(circuit.Circuit{Output: circuit.Dead})
	for n := range rule.Neighbourhoods {
		onlyThis := circuit.Circuit{Output: circuit.Alive}
		for cell := range circuit.Signal(circuit.Cells) {
			table := [...]uint8{circuit.X &^ circuit.Y, circuit.X & circuit.Y}[n>>cell&1]
			onlyThis.Gates = append(onlyThis.Gates, circuit.Gate{Table: table, Inputs: [3]circuit.Signal{onlyThis.Output, cell, circuit.Dead}})
			onlyThis.Output = circuit.FirstGate + cell
		}
		for layout, sum := range stepUnder(onlyThis) {
			if sum == allDie[layout] {
				t.Errorf("the sample for layout %d lacks %09b", layout, n)
			}
		}
	}
}

func TestKernelCodeIsNeverWritableAndExecutable(t *testing.T) {
	board := available[0].NewBoard(rule.FromCounts(1<<3, 1<<3))
	defer board.Release()
	mappings, err := os.ReadFile("/proc/self/maps")
	if err != nil && os.Getenv("CI") != "true" {
		t.Skip("only Linux lists its mappings, and only with /proc")
	} else if err != nil || strings.Contains(string(mappings), " rwx") {
		t.Errorf("error %v, mappings:\n%s", err, mappings)
	}
}

// BenchmarkCompile times all that a new rule needs before its first step.
func BenchmarkCompile(b *testing.B) {
	for _, k := range available {
		for kind, name := range []string{"totalistic", "isotropic", "nearLife", "fewCells", "any"} {
			b.Run(fmt.Sprint(k.name, "/", name), func(b *testing.B) {
				random := rand.New(rand.NewPCG(1, 1))
				for b.Loop() {
					b.StopTimer()
					table := randomRule(random, kind).Table()
					b.StartTimer()
					k.newProgram(table)
				}
			})
		}
	}
}
