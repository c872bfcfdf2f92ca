package circuit

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/lifebatch/lifebatch/internal/grid/rule"
	"github.com/lifebatch/lifebatch/internal/reference/ruletest"
)

var families = []struct {
	name      string
	draws     int
	mostGates [2]float64
	draw      func(*rand.Rand) rule.Table
}{
	{"totalistic", 500, [2]float64{24, 13}, ruletest.Totalistic},
	{"hexagonal", 20, [2]float64{27, 12}, ruletest.Hexagonal},
	{"nearLife", 10, [2]float64{52, 26}, ruletest.NearLife},
	{"isotropic", 10, [2]float64{75, 44}, ruletest.Isotropic},
	{"any", 5, [2]float64{150, 85}, ruletest.Any},
}

var fanIns = []FanIn{TwoInputs, ThreeInputs}

// next runs a circuit on one neighbourhood, a bit at a time, with rows for lines.
func next(c Circuit, n rule.Neighbourhood) bool {
	values := make([]uint8, FirstGate)
	for cell := range Cells {
		values[cell] = uint8(n >> cell & 1)
	}
	var ones, twos uint8
	for row := range 3 {
		sum := values[3*row] + values[3*row+1] + values[3*row+2]
		ones, twos = ones+sum%2, twos+sum/2
	}
	values[OnesOdd], values[OnesMixed] = ones%2, min(ones%3, 1)
	values[TwosOdd], values[TwosMixed] = twos%2, min(twos%3, 1)
	values[Alive] = 1
	for _, g := range c.Gates {
		values = append(values, g.Table>>(4*values[g.Inputs[0]]+2*values[g.Inputs[1]]+values[g.Inputs[2]])&1)
	}
	return values[c.Output] == 1
}

func expectCircuit(t *testing.T, table rule.Table, fanIn FanIn) Circuit {
	t.Helper()
	c := Find(table, fanIn)
	if rule.TableOf(func(n rule.Neighbourhood) bool { return next(c, n) }) != table {
		t.Fatalf("the circuit of %d-input gates for %x is wrong", fanIn, table)
	}
	for _, g := range c.Gates {
		simple := g.Inputs[2] == Dead && slices.Contains([]uint8{X & Y, X | Y, X ^ Y, X &^ Y}, g.Table)
		if !simple && (fanIn == TwoInputs || g.Inputs[2] == Dead) {
			t.Fatalf("the circuit of %d-input gates for %x has the gate %+v", fanIn, table, g)
		}
	}
	return c
}

func TestCircuitsAreRightAndSmall(t *testing.T) {
	for _, family := range families {
		for _, fanIn := range fanIns {
			random := rand.New(rand.NewPCG(1, 1))
			for range family.draws {
				table := family.draw(random)
				if cost, most := expectCircuit(t, table, fanIn).Cost(fanIn), family.mostGates[fanIn-TwoInputs]; cost > most {
					t.Errorf("the %s rule %x takes %v %d-input gates, want at most %v", family.name, table, cost, fanIn, most)
				}
			}
		}
	}
}

// Rules that ignore most cells leave a search with constants, and inputs as outputs.
func TestCircuitsOfFewCells(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 2))
	for i := range 100 {
		expectCircuit(t, ruletest.FewCells(random), fanIns[i%2])
	}
}

func TestShapesTellAllShapesApart(t *testing.T) {
	for _, fanIn := range fanIns {
		b := newBuilder(fanIn)
		for _, class := range b.classes(everywhere, append(b.shape(), centre)) {
			for n := range rule.Neighbourhood(rule.Neighbourhoods) {
				if class.Next(n) && ruletest.ShapeOf(n) != ruletest.ShapeOf(firstOf(class)) {
					t.Errorf("%d-input gates confuse %09b and %09b", fanIn, n, firstOf(class))
				}
			}
		}
	}
}

func TestComputesSeesEveryNeighbourhood(t *testing.T) {
	c := Find(rule.Life.Table(), TwoInputs)
	for n := range rule.Neighbourhoods {
		other := rule.Life.Table()
		if other[n/64] ^= 1 << (n % 64); c.Computes(other) {
			t.Errorf("Life's circuit passes for a rule that differs at %09b", n)
		}
	}
	if onlyForRows := (Circuit{[]Gate{{X ^ Y, [3]Signal{TwosOdd, centre, Dead}}}, FirstGate}); onlyForRows.Computes(
		rule.TableOf(func(n rule.Neighbourhood) bool { return next(onlyForRows, n) })) {
		t.Error("a circuit passes that depends on how the lines lie")
	}
}

func BenchmarkFind(b *testing.B) {
	for _, family := range families {
		for _, fanIn := range fanIns {
			b.Run(fmt.Sprintf("%s/%d", family.name, fanIn), func(b *testing.B) {
				random, gates := rand.New(rand.NewPCG(1, 1)), 0.0
				for b.Loop() {
					b.StopTimer()
					table := family.draw(random)
					b.StartTimer()
					gates += Find(table, fanIn).Cost(fanIn)
				}
				b.ReportMetric(gates/float64(b.N), "gates")
			})
		}
	}
}
