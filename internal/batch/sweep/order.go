package sweep

import (
	"cmp"
	"slices"
	"sort"

	"github.com/lifebatch/lifebatch/internal/base/exit"
	"github.com/lifebatch/lifebatch/internal/base/units"
	"github.com/lifebatch/lifebatch/internal/grid/cells"
)

// mostSoups keeps sums of indices far from overflowing.
const mostSoups = 1 << 60

// An order numbers a plan's soups from 0, without listing them.
type order struct {
	Plan
	rangeStarts []int64 // how many seeds come before each range
	seeds       int64
	perRule     int64
	perSize     int64
	total       int64
}

func newOrder(plan Plan) (*order, error) {
	if len(plan.Sizes) == 0 || len(plan.Densities) == 0 || len(plan.Seeds) == 0 {
		return nil, exit.Inputf("a sweep needs at least one size, one density and one seed")
	}
	// A soup that was counted twice would make the standard errors too small.
	if err := cmp.Or(checkDistinct("size", plan.Sizes), checkDistinct("density", plan.Densities), checkDistinct("rule", plan.Rules),
		checkDistinct("update rate", plan.UpdateRates), checkDistinct("noise", plan.Noises), checkDisjoint(plan.Seeds)); err != nil {
		return nil, err
	}
	for _, size := range plan.Sizes {
		if err := cmp.Or(cells.CheckSize(size.Width, size.Height, 1), plan.Topology.Check(size.Width, size.Height, 1)); err != nil {
			return nil, err
		}
	}
	if err := plan.checkChances(); err != nil {
		return nil, err
	}
	o := &order{Plan: plan}
	o.Seeds = joinAdjacent(plan.Seeds)
	mostSeeds := mostSoups / choices(plan.Sizes) / choices(plan.Rules) / choices(plan.UpdateRates) / choices(plan.Noises) / choices(plan.Densities)
	if mostSeeds == 0 {
		return nil, exit.Inputf("too many soups: the lists have over 2^60 combinations; shorten them")
	}
	for _, r := range o.Seeds {
		if r.Last-r.First >= uint64(mostSeeds-o.seeds) {
			return nil, exit.Inputf("too many soups: use at most %d seeds", mostSeeds)
		}
		o.rangeStarts = append(o.rangeStarts, o.seeds)
		o.seeds += int64(r.Last-r.First) + 1
	}
	o.perRule = o.seeds * choices(plan.Densities) * choices(plan.Noises) * choices(plan.UpdateRates)
	o.perSize = o.perRule * choices(plan.Rules)
	o.total = o.perSize * int64(len(plan.Sizes))
	return o, nil
}

func checkDistinct[T comparable](what string, values []T) error {
	seen := map[T]bool{}
	for _, value := range values {
		if seen[value] {
			return exit.Inputf("the %s %v is listed twice", what, value)
		}
		seen[value] = true
	}
	return nil
}

func checkDisjoint(ranges []SeedRange) error {
	sorted := slices.SortedFunc(slices.Values(ranges), func(a, b SeedRange) int { return cmp.Compare(a.First, b.First) })
	for i, r := range sorted[1:] {
		if r.First <= sorted[i].Last {
			return exit.Inputf("the seed %d is listed twice", r.First)
		}
	}
	return nil
}

// joinAdjacent gives "1,2,3" and "1-3" one spelling.
func joinAdjacent(ranges []SeedRange) (joined []SeedRange) {
	for _, r := range ranges {
		if n := len(joined); n > 0 && r.First > 0 && joined[n-1].Last == r.First-1 {
			joined[n-1].Last = r.Last
		} else {
			joined = append(joined, r)
		}
	}
	return joined
}

// soup returns the soup with that index.
func (o *order) soup(index int64) Soup {
	nth := index % o.seeds
	in := sort.Search(len(o.rangeStarts), func(i int) bool { return o.rangeStarts[i] > nth }) - 1
	soup, class := Soup{Seed: o.Seeds[in].First + uint64(nth-o.rangeStarts[in])}, index/o.seeds
	soup.Density = *pick(o.Densities, &class)
	soup.Noise = pick(o.Noises, &class)
	soup.UpdateRate = pick(o.UpdateRates, &class)
	soup.Rule = pick(o.Rules, &class)
	soup.Size = o.Sizes[class]
	return soup
}

// choices counts a list that is not given as one.
func choices[T any](list []T) int64 { return max(int64(len(list)), 1) }

// pick takes the last digit off a number whose digits choose from several lists.
func pick[T any](list []T, number *int64) *T {
	if len(list) == 0 {
		return nil
	}
	digit := *number % int64(len(list))
	*number /= int64(len(list))
	return &list[digit]
}

// share returns the part of all cells that lies in the soups before index.
func (o *order) share(index int64) float64 {
	var before, all float64
	for i, size := range o.Sizes {
		before += area(size) * float64(min(max(index-int64(i)*o.perSize, 0), o.perSize))
		all += area(size) * float64(o.perSize)
	}
	return before / all
}

func area(size units.Size) float64 { return float64(size.Width) * float64(size.Height) }
