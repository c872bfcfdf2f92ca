package tile

import "github.com/lifebatch/lifebatch/internal/grid/chance"

// Chance returns what [Torus.SetChance] was given. A torus with no chance has 1, 0 and 0.
func (t *Torus) Chance() (updateRate, noise float64, seed uint64) {
	c := t.grid().Chance()
	return c.Rate(), c.Noise(), c.Seed()
}

// SetChance makes the generations to come random. In each, a cell takes its
// next state with probability updateRate, and otherwise stays. Then it flips with
// probability noise. A rate of 1 and a noise of 0 make the torus deterministic again.
// Each probability is from 0 to 1, and if not 0 then at least 1e-15.
//
// A cell's draws depend on the seed, the generation and its position alone, on every
// machine and in every release. They are independent of the soup of the same seed.
// The edges must wrap or be dead. Snapshots store the chance; other files do not.
func (t *Torus) SetChance(updateRate, noise float64, seed uint64) error {
	c, err := chance.New(updateRate, noise, seed)
	if err != nil {
		return err
	}
	return t.grid().SetChance(c)
}
