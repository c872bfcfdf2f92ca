package frames

import (
	"fmt"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"

	"github.com/lifebatch/lifebatch/internal/base/exit"
)

// numberMark is %d or %04d. As in ffmpeg, %4d pads with zeros too.
var numberMark = regexp.MustCompile(`%0?(\d{0,2})d`)

// A numbering names a file for each generation. The folder is taken literally, since a
// stored path is absolute and may have gained a % on the way.
type numbering struct {
	dir            string // empty, or ends in a separator
	prefix, suffix string
	digits         int
}

// parseNumbering returns nil for a name that has no number.
func parseNumbering(path string) (*numbering, error) {
	dir, name := filepath.Split(path)
	switch marks := numberMark.FindAllStringSubmatchIndex(name, -1); len(marks) {
	case 0:
		return nil, nil
	case 1:
		at := marks[0]
		digits, _ := strconv.Atoi(name[at[2]:at[3]]) // none is 0
		return &numbering{dir, name[:at[0]], name[at[1]:], digits}, nil
	}
	return nil, exit.Inputf("--frames %s has more than one place for the generation; keep one, as in f%%04d.png", path)
}

func (n *numbering) name(generation int64) string {
	return fmt.Sprintf("%s%0*d%s", n.prefix, n.digits, generation, n.suffix)
}

func (n *numbering) path(generation int64) string { return n.dir + n.name(generation) }

// generationOf is the reverse of name.
func (n *numbering) generationOf(name string) (generation int64, ok bool) {
	number := strings.TrimSuffix(strings.TrimPrefix(name, n.prefix), n.suffix)
	generation, err := strconv.ParseInt(number, 10, 64)
	return generation, err == nil && generation >= 0 && n.name(generation) == name
}
