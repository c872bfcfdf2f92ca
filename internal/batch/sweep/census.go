package sweep

import (
	"context"
	"encoding/csv"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/lifebatch/lifebatch/internal/grid/cells"
	"github.com/lifebatch/lifebatch/internal/grid/census"
	"github.com/lifebatch/lifebatch/internal/grid/object"
	"github.com/lifebatch/lifebatch/internal/grid/rule"
	"github.com/lifebatch/lifebatch/tile"
)

// A tally sums the censuses of a plan's first soups. It goes its own pace beside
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
func (t *tally) fill(s *Summary, r tile.Rule) {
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
		census.Rank(innerRule(r), g.Census.Objects)
	}
}

func innerRule(r tile.Rule) rule.Rule {
	var torus tile.Torus
	torus.SetRule(r)
	return (*cells.Grid)(&torus).Rule()
}

// takeCensus returns [Outcome.Objects] for the runner's torus.
func (r *runner) takeCensus(ctx context.Context) (string, error) {
	if r.taker == nil {
		return "", nil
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
	lines := [][]string{slices.Concat(census.Columns, []string{"width", "height", "soup", "soups"})}
	for _, g := range s.Groups {
		group := []string{
			strconv.Itoa(g.Size.Width), strconv.Itoa(g.Size.Height), strconv.FormatFloat(g.Density, 'f', -1, 64),
			strconv.FormatInt(g.Soups(), 10),
		}
		for _, row := range g.Census.Rows() {
			lines = append(lines, append(row.Fields(), group...))
		}
	}
	return csv.NewWriter(out).WriteAll(lines)
}
