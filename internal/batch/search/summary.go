package search

import (
	"encoding/csv"
	"io"
	"slices"
	"strings"

	"github.com/lifebatch/lifebatch/internal/grid/census"
)

// A Summary is what the soups done so far have left.
type Summary struct {
	Done    int64
	Objects []Row // commonest first
	Longest []Life
}

// A Row counts one kind of object.
type Row struct {
	census.Row
	Sample string `json:"sample"` // the first soup that left one
}

// A Life is one of the longest-lived soups.
type Life struct {
	Soup      string `json:"soup"`
	SettledAt int64  `json:"settled_at"`
}

func (t *tally) summary(plan Plan) *Summary {
	rows := make([]census.Row, 0, len(t.Objects))
	for code, f := range t.Objects {
		rows = append(rows, census.Row{Code: code, Count: f.Count})
	}
	census.Rank(plan.Rule, rows)
	s := &Summary{Done: t.Done.count(), Objects: []Row{}, Longest: []Life{}}
	for _, row := range rows {
		s.Objects = append(s.Objects, Row{row, string(plan.appendName(nil, t.Objects[row.Code].First))})
	}
	for _, l := range t.Longest {
		s.Longest = append(s.Longest, Life{string(plan.appendName(nil, l.Soup)), l.Lifespan})
	}
	return s
}

var (
	columns = slices.Concat(census.Columns, []string{"sample"})
	header  = strings.Join(columns, ",") + "\n"
)

// WriteCSV writes a line for each kind of object.
func (s *Summary) WriteCSV(out io.Writer) error {
	lines := [][]string{columns}
	for _, row := range s.Objects {
		lines = append(lines, append(row.Fields(), row.Sample))
	}
	return csv.NewWriter(out).WriteAll(lines)
}
