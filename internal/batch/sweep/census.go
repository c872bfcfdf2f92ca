package sweep

import (
	"context"
	"encoding/csv"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/lifebatch/lifebatch/internal/grid/cells"
	"github.com/lifebatch/lifebatch/internal/grid/census"
	"github.com/lifebatch/lifebatch/internal/grid/object"
)

// A tally sums the censuses of a plan's first soups. It is kept apart from
// the rows: whichever is behind, after a crash or a run without --census, catches
// up by running those soups again. So a release that drops it from the record loses only time.
type tally struct {
	Soups   int64              `json:"soups"`
	Classes []map[string]int64 `json:"classes"` // the count of each code, in the plan's order
}

// fits reports whether a stored tally could be a plan's.
func (t *tally) fits(o *order) bool {
	return t == nil || 0 <= t.Soups && t.Soups <= o.total &&
		int64(len(t.Classes)) == (t.Soups+o.seeds-1)/o.seeds && !slices.ContainsFunc(t.Classes, func(m map[string]int64) bool { return m == nil })
}

// add counts a soup, unless it has been.
func (t *tally) add(o *order, r result) {
	if r.Index != t.Soups {
		return
	}
	if t.Soups++; r.Index%o.seeds == 0 {
		t.Classes = append(t.Classes, map[string]int64{})
	}
	for item := range strings.FieldsSeq(r.Objects) {
		code, digits, _ := strings.Cut(item, ":")
		count, _ := strconv.ParseInt(digits, 10, 64)
		t.Classes[len(t.Classes)-1][code] += count
	}
}

// fill gives each group of a finished sweep its census.
func (t *tally) fill(s *Summary, plan *Plan) {
	for i, g := range s.Groups {
		g.Census = &census.Census{Objects: []census.Row{}}
		for code, count := range t.Classes[i] {
			switch row := (census.Row{Code: code, Count: count}); code {
			case object.Unsettled.Code:
				g.Census.Unsettled = row
			case object.EdgeDependent.Code:
				g.Census.EdgeDependent = row
			default:
				g.Census.Objects = append(g.Census.Objects, row)
			}
		}
		census.Rank(innerRule(plan.ruleOf(g.Class)), g.Census.Objects)
	}
}

// checkCensus refuses a plan with a rule whose objects cannot be counted.
func checkCensus(plan *Plan) error {
	if plan.Rules == nil {
		return object.Check(innerRule(plan.Rule))
	}
	for _, r := range plan.Rules {
		if err := object.Check(innerRule(r)); err != nil {
			return fmt.Errorf("%w; leave that rule out of --rules, or leave out --census", err)
		}
	}
	return nil
}

// takeCensus returns [Outcome.Objects] for the runner's torus.
func (r *runner) takeCensus(ctx context.Context) (string, error) {
	if !r.census {
		return "", nil
	}
	if now := innerRule(r.torus.Rule()); r.taker == nil || r.takerRule != now {
		taker, err := census.New(now, census.Options{Workers: r.options.Workers, Hasty: true})
		if err != nil {
			return "", err
		}
		r.taker, r.takerRule = taker, now
	}
	c, err := r.taker.Grid(ctx, (*cells.Grid)(r.torus))
	if err != nil {
		return "", err
	}
	c.Unsettled.Code, c.EdgeDependent.Code = object.Unsettled.Code, object.EdgeDependent.Code
	var text []byte
	for _, row := range append(c.Objects, c.Unsettled, c.EdgeDependent) {
		text = append(strconv.AppendInt(append(append(text, row.Code...), ':'), row.Count, 10), ' ')
	}
	return string(text[:len(text)-1]), nil
}

// WriteCensus writes a CSV with a line for each kind of object in each group, and for what is left.
func (s *Summary) WriteCensus(out io.Writer) error {
	lines := csv.NewWriter(out)
	lines.Write(slices.Concat(census.Columns, []string{"width", "height", "soup", "soups"}, s.listed)) // Error reports a failure
	for _, g := range s.Groups {
		group := slices.Concat(g.fields(), []string{strconv.FormatInt(g.Soups(), 10)}, g.Listed())
		for _, row := range g.Census.Rows() {
			lines.Write(append(row.Fields(), group...))
		}
	}
	lines.Flush()
	return lines.Error()
}
