package census

import (
	"cmp"
	"encoding/csv"
	"fmt"
	"io"
	"slices"
	"strconv"

	"github.com/lifebatch/lifebatch/internal/grid/apgcode"
	"github.com/lifebatch/lifebatch/internal/grid/object"
	"github.com/lifebatch/lifebatch/internal/grid/plane"
	"github.com/lifebatch/lifebatch/internal/grid/rule"
)

// A Row counts one kind of object.
type Row struct {
	Code  string  `json:"apgcode"`
	Name  string  `json:"name"`
	Count int64   `json:"count"`
	Share float64 `json:"share"`           // of all the objects
	Cells int64   `json:"cells,omitzero"`  // of them all, as they are now
	First Region  `json:"region,omitzero"` // where one of them is
}

// A Region is the box of an object's cells.
type Region plane.Rect

// String spells the region as the flag --region takes it.
func (r Region) String() string { return fmt.Sprintf("%d,%d,%dx%d", r.X, r.Y, r.Width, r.Height) }

// MarshalText makes the region a string in JSON.
func (r Region) MarshalText() ([]byte, error) { return []byte(r.String()), nil }

// Rank fills in the names and shares of some rows, and puts the commonest first.
func Rank(r rule.Rule, rows []Row) {
	var total int64
	for _, row := range rows {
		total += row.Count
	}
	for i := range rows {
		rows[i].Name, rows[i].Share = apgcode.Name(r, rows[i].Code), float64(rows[i].Count)/float64(total)
	}
	slices.SortFunc(rows, func(a, b Row) int { return cmp.Or(cmp.Compare(b.Count, a.Count), cmp.Compare(a.Code, b.Code)) })
}

// RowsOf counts a list of objects on the plane.
func RowsOf(r rule.Rule, objects []object.Object) []Row {
	t := tally{rows: []Row{}}
	for _, o := range objects {
		t.add(o, func(o object.Object) Region { return Region(o.Box) })
	}
	Rank(r, t.rows)
	return t.rows
}

// A tally counts the objects of one finder.
type tally struct {
	rows   []Row
	places []int32 // one more than the index of each kind's row
}

func (t *tally) add(o object.Object, regionOf func(object.Object) Region) {
	if o.Kind.Index >= len(t.places) {
		t.places = append(t.places, make([]int32, o.Kind.Index+1-len(t.places))...)
	}
	if t.places[o.Kind.Index] == 0 {
		t.rows = append(t.rows, Row{Code: o.Kind.Code, First: regionOf(o)})
		t.places[o.Kind.Index] = int32(len(t.rows))
	}
	row := &t.rows[t.places[o.Kind.Index]-1]
	row.Count++
	row.Cells += int64(len(o.Shape))
}

// Columns are those with which every table of objects starts.
var Columns = []string{"apgcode", "name", "count", "share"}

// Fields returns the row's values for [Columns].
func (r Row) Fields() []string {
	return []string{r.Code, r.Name, strconv.FormatInt(r.Count, 10), strconv.FormatFloat(r.Share, 'g', 6, 64)}
}

// WriteCSV writes a line for each kind of object, and for what is left.
func (c *Census) WriteCSV(out io.Writer) error {
	lines := [][]string{slices.Concat(Columns, []string{"cells", "region"})}
	for _, row := range c.Rows() {
		lines = append(lines, append(row.Fields(), strconv.FormatInt(row.Cells, 10), row.First.String()))
	}
	return csv.NewWriter(out).WriteAll(lines)
}
