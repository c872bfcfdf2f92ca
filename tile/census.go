package tile

import (
	"context"

	"github.com/lifebatch/lifebatch/internal/grid/census"
)

// A Census says which objects a grid is made of. For the population as a run goes
// on, see the interface Census in package worker.
type Census struct {
	// Objects are the still lifes, oscillators and spaceships, commonest first.
	Objects []ObjectCount
	// Unsettled counts the clusters of cells that were not seen to recur.
	Unsettled int64
	// EdgeDependent counts the clusters that recur only because of the grid's edges, and so have no apgcode.
	EdgeDependent int64
}

// An ObjectCount says how often one object occurs, in any phase and orientation.
type ObjectCount struct {
	Apgcode string // as on Catagolue, such as "xs4_33"
	Name    string // such as "block"; empty but for the usual objects of Life
	Count   int64
}

// Census counts the objects, on all CPUs and without changing or copying the cells. One
// that lies across a joined edge counts once. The error is the context's, or says that
// the rule has B0 or is not isotropic, or that memory is short.
func (t *Torus) Census(ctx context.Context) (Census, error) {
	taker, err := census.New(t.grid().Rule(), census.Options{})
	if err != nil {
		return Census{}, err
	}
	taken, err := taker.Grid(ctx, t.grid())
	if err != nil {
		return Census{}, err
	}
	c := Census{Unsettled: taken.Unsettled.Count, EdgeDependent: taken.EdgeDependent.Count}
	for _, row := range taken.Objects {
		c.Objects = append(c.Objects, ObjectCount{row.Code, row.Name, row.Count})
	}
	return c, nil
}
