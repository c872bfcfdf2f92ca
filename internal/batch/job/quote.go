package job

import (
	"regexp"
	"runtime"
	"strings"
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
	}
	return "'" + strings.ReplaceAll(path, "'", `'\''`) + "'"
}
