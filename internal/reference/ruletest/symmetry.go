package ruletest

import "github.com/lifebatch/lifebatch/internal/grid/rule"

// A symmetry lists where each of the nine cells comes from.
type symmetry [9]int

var (
	mirror    = symmetry{2, 1, 0, 5, 4, 3, 8, 7, 6}
	flip      = symmetry{6, 7, 8, 3, 4, 5, 0, 1, 2}
	turn      = symmetry{6, 3, 0, 7, 4, 1, 8, 5, 2}
	transpose = symmetry{0, 3, 6, 1, 4, 7, 2, 5, 8}
)

func (s symmetry) apply(n rule.Neighbourhood) (image rule.Neighbourhood) {
	for to, from := range s {
		image |= n >> from & 1 << to
	}
	return image
}

// leastImages returns, for each neighbourhood, the least into which some symmetries can take it.
func leastImages(symmetries ...symmetry) map[rule.Neighbourhood]rule.Neighbourhood {
	least := map[rule.Neighbourhood]rule.Neighbourhood{}
	var spread func(n, first rule.Neighbourhood)
	spread = func(n, first rule.Neighbourhood) {
		if _, known := least[n]; !known {
			least[n] = first
			for _, s := range symmetries {
				spread(s.apply(n), first)
			}
		}
	}
	for n := range rule.Neighbourhood(rule.Neighbourhoods) {
		spread(n, n)
	}
	return least
}

var shapes = leastImages(mirror, turn)

// ShapeOf returns the least of a neighbourhood's turns and mirror images.
func ShapeOf(n rule.Neighbourhood) rule.Neighbourhood { return shapes[n] }
