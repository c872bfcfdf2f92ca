package job

import (
	"regexp"
	"runtime"
	"strconv"
	"strings"

	"github.com/lifebatch/lifebatch/internal/base/units"
)

func resumeCommand(dir string) string { return "lifebatch resume " + quote(dir) }

var plainWord = regexp.MustCompile(`^[\pL\pN_@+=:,./-]+$`)

// quote makes a path one word of a command line.
func quote(path string) string {
	if strings.HasPrefix(path, "-") {
		path = "./" + path
	}
	switch {
	case plainWord.MatchString(path):
		return path
	case runtime.GOOS == "windows":
		return `"` + path + `"`
	case units.Printable(path) != path:
		// A message cannot show these bytes as they are.
		escaped := strconv.Quote(path)
		return "$'" + strings.ReplaceAll(escaped[1:len(escaped)-1], "'", `\'`) + "'"
	}
	return "'" + strings.ReplaceAll(path, "'", `'\''`) + "'"
}
