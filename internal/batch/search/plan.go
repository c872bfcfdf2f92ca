package search

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/lifebatch/lifebatch/internal/base/exit"
	"github.com/lifebatch/lifebatch/internal/grid/apgcode"
	"github.com/lifebatch/lifebatch/internal/grid/object"
	"github.com/lifebatch/lifebatch/internal/grid/rule"
)

// longestRoot is in bytes. Each row of the CSV repeats the root.
const longestRoot = 1000

// A Plan is all that decides a search's results.
type Plan struct {
	Root     string
	Soups    int64 // numbered from 0
	Symmetry apgcode.Symmetry
	Rule     rule.Rule
}

// Check returns an error if the plan cannot be carried out.
func (p Plan) Check() error {
	switch {
	case p.Root == "":
		return exit.Inputf("give some text from which to name the soups, as in --root k_2027")
	case len(p.Root) > longestRoot || !utf8.ValidString(p.Root) || strings.ContainsFunc(p.Root, unicode.IsControl):
		return exit.Inputf("--root must be at most %d bytes of UTF-8, with no control characters", longestRoot)
	case strings.IndexAny(strings.TrimSpace(p.Root), "=+-@") == 0:
		return exit.Inputf("--root must not start with =, +, - or @, since a spreadsheet would run the CSV's samples as formulas; start it with a letter")
	case p.Soups < 1:
		return exit.Inputf("say how many soups to run, as in --soups 1e6")
	}
	return object.Check(p.Rule)
}

// appendName appends the name of a soup, from which its cells follow.
func (p Plan) appendName(to []byte, soup int64) []byte {
	return strconv.AppendInt(append(to, p.Root...), soup, 10)
}
