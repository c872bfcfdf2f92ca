package kernel

import (
	"fmt"
	"math/rand/v2"

	"github.com/zeebo/xxh3"

	"github.com/lifebatch/lifebatch/internal/cells"
)

// Check compares the kernel with the portable one on a small random board, the
// first time that it is called. It guards against a CPU, hypervisor or emulator
// that claims instructions which it gets wrong.
func (k *Kernel) Check() error { return k.checked() }

func (k *Kernel) checkAgainst(reference *Kernel) error {
	dayAndNight := cells.Rule{Birth: 0b111001000, Survival: 0b111011000}
	for _, rule := range []cells.Rule{cells.Life, dayAndNight} {
		if k.exercise(rule) != reference.exercise(rule) {
			return fmt.Errorf("the %s kernel gives wrong cells on this CPU; choose the portable kernel, and please report this", k.name)
		}
	}
	return nil
}

// trial supplies random rows, and sums what comes back.
type trial struct {
	random rand.PCG
	sum    uint64
}

const trialRowSize, trialRows = 22, 96

func (t *trial) LoadRow(_ int, row []byte) {
	for i := range row {
		row[i] = byte(t.random.Uint64())
	}
}

func (t *trial) StoreRow(y int, row []byte) {
	t.sum += xxh3.HashSeed(row[1:len(row)-1], uint64(y))
}

// exercise runs every loop, and returns a checksum of the results.
func (k *Kernel) exercise(rule cells.Rule) uint64 {
	b := k.NewBoard(rule)
	defer b.Release()
	var t trial
	b.Shape(trialRowSize, trialRows)
	b.Load(&t)
	torus := Region{Left: 8, Width: 8 * (trialRowSize - 2), Height: trialRows}
	for range 4 {
		b.WrapRows(torus.Width)
		b.Step()
		t.sum += uint64(b.Count(torus))
	}
	b.Store(&t)
	return t.sum
}
