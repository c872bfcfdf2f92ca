package stats

import (
	"errors"
	"strings"

	"github.com/lifebatch/lifebatch/internal/grid/plane"
)

// Columns names those that follow the usual three, with commas between. It may be empty.
type Columns string

// ParseColumns reads births, deaths, or both in either order.
func ParseColumns(text string) (Columns, error) {
	switch text = strings.ToLower(strings.ReplaceAll(text, " ", "")); text {
	case "births", "deaths", "births,deaths", "deaths,births":
		return Columns(text), nil
	}
	return "", errors.New("write births, deaths or births,deaths; generation, population and density always come first")
}

// Format returns a row's [Row.Extra].
func (c Columns) Format(births, deaths plane.Count) (extra string) {
	for name := range strings.SplitSeq(string(c), ",") {
		switch name {
		case "births":
			extra += "," + births.String()
		case "deaths":
			extra += "," + deaths.String()
		}
	}
	return extra
}

func (c Columns) count() int {
	if c == "" {
		return 0
	}
	return strings.Count(string(c), ",") + 1
}

func (c Columns) header() string {
	return strings.TrimSuffix("generation,population,density,"+string(c), ",") + "\n"
}
