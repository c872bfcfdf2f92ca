package sweep

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"sort"
	"strconv"
	"strings"

	"github.com/lifebatch/lifebatch/internal/base/exit"
	"github.com/lifebatch/lifebatch/internal/base/units"
	"github.com/lifebatch/lifebatch/internal/grid/cells"
	"github.com/lifebatch/lifebatch/internal/grid/edge"
	"github.com/lifebatch/lifebatch/tile"
)

// mostSoups keeps sums of indices far from overflowing.
const mostSoups = 1 << 60

// NoLimit, as a plan's To, runs every soup until it is stable.
const NoLimit = math.MaxInt64

// A Plan is all that decides a sweep's rows. They are ordered by size, then
// density, then seed, each as listed.
type Plan struct {
	Sizes       []units.Size
	Densities   []float64
	Seeds       []SeedRange
	Rule        tile.Rule
	Topology    edge.Topology
	To          int64
	UntilStable bool
}

// A SeedRange is the seeds from First to Last, both included.
type SeedRange struct{ First, Last uint64 }

// ParseSeedRange reads "1-1000", or a single seed. It takes "1..1000" and
// "1:1000" too.
func ParseSeedRange(text string) (SeedRange, error) {
	from, to, isRange := strings.Cut(strings.NewReplacer("..", "-", ":", "-", "–", "-").Replace(text), "-")
	if !isRange {
		to = from
	}
	first, errFirst := units.ParseSeed(from)
	last, errLast := units.ParseSeed(to)
	if errFirst != nil || errLast != nil || first > last {
		return SeedRange{}, errors.New("write a seed, or a range from low to high, such as 1-1000")
	}
	return SeedRange{first, last}, nil
}

func (r SeedRange) String() string {
	if r.First == r.Last {
		return strconv.FormatUint(r.First, 10)
	}
	return fmt.Sprintf("%d-%d", r.First, r.Last)
}

// An order numbers a plan's soups from 0, without listing them.
type order struct {
	Plan
	rangeStarts []int64 // how many seeds come before each range
	seeds       int64
	perSize     int64
	total       int64
}

func newOrder(plan Plan) (*order, error) {
	if len(plan.Sizes) == 0 || len(plan.Densities) == 0 || len(plan.Seeds) == 0 {
		return nil, exit.Inputf("a sweep needs at least one size, one density and one seed")
	}
	// A soup that was counted twice would make the standard errors too small.
	if err := cmp.Or(checkDistinct("size", plan.Sizes), checkDistinct("density", plan.Densities), checkDisjoint(plan.Seeds)); err != nil {
		return nil, err
	}
	for _, size := range plan.Sizes {
		if err := cmp.Or(cells.CheckSize(size.Width, size.Height, 1), plan.Topology.Check(size.Width, size.Height, 1)); err != nil {
			return nil, err
		}
	}
	o := &order{Plan: plan}
	o.Seeds = joinAdjacent(plan.Seeds)
	mostSeeds := mostSoups / int64(len(plan.Sizes)) / int64(len(plan.Densities))
	for _, r := range o.Seeds {
		if r.Last-r.First >= uint64(mostSeeds-o.seeds) {
			return nil, exit.Inputf("too many soups: use at most %d seeds", mostSeeds)
		}
		o.rangeStarts = append(o.rangeStarts, o.seeds)
		o.seeds += int64(r.Last-r.First) + 1
	}
	o.perSize = o.seeds * int64(len(plan.Densities))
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
	return Soup{
		Class: Class{o.Sizes[index/o.perSize], o.Densities[index%o.perSize/o.seeds]},
		Seed:  o.Seeds[in].First + uint64(nth-o.rangeStarts[in]),
	}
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

// settings spells the plan as the flags that give it.
func (o *order) settings() []setting {
	to := "none"
	if o.To != NoLimit {
		to = strconv.FormatInt(o.To, 10)
	}
	return []setting{
		{flag: "rule", value: o.Rule.String()},
		{flag: "edges", value: o.edges(), implied: "wrap", format: edgesFormat},
		{flag: "seeds", value: joinList(o.Seeds)},
		{flag: "size", value: joinList(o.Sizes)},
		{flag: "soup", value: joinList(o.Densities)},
		{flag: "to", value: to},
		{flag: "until-stable", value: strconv.FormatBool(o.UntilStable)},
	}
}

// edges spells the topology as --edges does, or else as the first size's suffix.
func (o *order) edges() string {
	switch o.Topology {
	case edge.Plain:
		return "wrap"
	case edge.Dead:
		return "dead"
	}
	return o.Topology.Suffix(o.Sizes[0].Width, o.Sizes[0].Height)
}

func joinList[T any](values []T) string {
	texts := make([]string, len(values))
	for i, value := range values {
		texts[i] = fmt.Sprint(value)
	}
	return strings.Join(texts, ",")
}
