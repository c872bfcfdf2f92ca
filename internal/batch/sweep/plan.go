package sweep

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/lifebatch/lifebatch/internal/base/exit"
	"github.com/lifebatch/lifebatch/internal/base/units"
	"github.com/lifebatch/lifebatch/internal/grid/edge"
	"github.com/lifebatch/lifebatch/tile"
)

// NoLimit, as a plan's To, runs every soup until it is stable.
const NoLimit = math.MaxInt64

// A Plan is all that decides a sweep's rows. They are ordered by size, rule, update
// rate, noise, density and seed, each as listed.
type Plan struct {
	Sizes       []units.Size
	Densities   []float64
	Seeds       []SeedRange
	Rule        tile.Rule
	Topology    edge.Topology
	To          int64
	UntilStable bool

	// Each of these lists may be nil, and otherwise adds a column.
	Rules       []tile.Rule // in place of Rule
	UpdateRates []float64
	Noises      []float64
}

// ListedColumns names the columns that the plan's optional lists add.
func (p *Plan) ListedColumns() (names []string) {
	if p.Rules != nil {
		names = append(names, "rule")
	}
	if p.UpdateRates != nil {
		names = append(names, "update_rate")
	}
	if p.Noises != nil {
		names = append(names, "noise")
	}
	return names
}

// ruleOf returns the rule of a class's soups.
func (p *Plan) ruleOf(c Class) tile.Rule { return *cmp.Or(c.Rule, &p.Rule) }

// checkChances tries each rate and each noise alone, since any one is enough to bring chance in.
func (p *Plan) checkChances() error {
	var classes []Class
	for i := range p.UpdateRates {
		classes = append(classes, Class{UpdateRate: &p.UpdateRates[i]})
	}
	for i := range p.Noises {
		classes = append(classes, Class{Noise: &p.Noises[i]})
	}
	for _, class := range classes {
		c, err := Soup{Class: class}.chance()
		if err == nil && p.UntilStable {
			err = c.CheckUntilStable()
		}
		if err := cmp.Or(err, c.CheckEdges(p.Topology)); err != nil {
			return exit.Input(err)
		}
	}
	return nil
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

// settings spells the plan as the flags that give it.
func (o *order) settings() []setting {
	to := "none"
	if o.To != NoLimit {
		to = strconv.FormatInt(o.To, 10)
	}
	return []setting{
		{flag: "rule", value: o.Rule.String()},
		{flag: "edges", value: o.edges(), implied: "wrap", format: edgesFormat},
		{flag: "rules", value: abridge(o.Rules), implied: "none", format: listsFormat},
		{flag: "update-rate", value: abridge(o.UpdateRates), implied: "none", format: listsFormat},
		{flag: "noise", value: abridge(o.Noises), implied: "none", format: listsFormat},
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

// abridge spells a list, or a long one's digest, since the record is rewritten every second.
func abridge[T any](values []T) string {
	const longest = 80
	if text := joinList(values[:min(len(values), longest)]); len(text) <= longest {
		return cmp.Or(text, "none")
	}
	digest, separator := sha256.New(), ""
	for _, value := range values {
		fmt.Fprintf(digest, "%s%v", separator, value)
		separator = ","
	}
	return fmt.Sprintf("a list of %d with the digest %x", len(values), digest.Sum(nil)[:16])
}
