package hashlife

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"testing"

	"github.com/lifebatch/lifebatch/internal/grid/plane"
	"github.com/lifebatch/lifebatch/internal/grid/rule"
	"github.com/lifebatch/lifebatch/internal/reference/tiletest"
	"github.com/lifebatch/lifebatch/internal/store/macrocell"
)

// byGolly returns a pattern as bgolly saves it at a generation, which is 0 or a power
// of two, and the name of its rule.
func byGolly(t *testing.T, path string, to int64) (p plane.Plane, ruleName string) {
	saved := filepath.Join(t.TempDir(), "saved.mc")
	command := exec.Command("bgolly", "-a", "HashLife", "-q", "-q", "-m", strconv.FormatInt(to, 10), "-i", strconv.FormatInt(max(to, 1), 10), "-o", saved, path)
	if printed, err := command.CombinedOutput(); err != nil {
		t.Fatalf("bgolly: %v\n%s", err, printed)
	}
	text := tiletest.Must(os.ReadFile(saved))
	p = tiletest.Must(macrocell.ReadCells(bytes.NewReader(text)))
	if generation := regexp.MustCompile(`#G (\d+)`).FindSubmatch(text); generation != nil {
		p.Generation = tiletest.Must(strconv.ParseInt(string(generation[1]), 10, 64))
	}
	return p, string(regexp.MustCompile(`#R (\S+)`).FindSubmatch(text)[1])
}

func TestDebiansPatternsMatchGolly(t *testing.T) {
	const to = 2048
	paths, _ := filepath.Glob("/usr/share/golly/Patterns/HashLife/*")
	if _, err := exec.LookPath("bgolly"); err != nil || len(paths) == 0 {
		if os.Getenv("CI") == "true" {
			t.Fatal("Debian's golly is not installed")
		}
		t.Skip("install Debian's golly")
	}
	for _, path := range paths[:trials(len(paths))] {
		t.Run(filepath.Base(path), func(t *testing.T) {
			start, ruleName := byGolly(t, path, 0)
			r, err := rule.Parse(ruleName)
			if err != nil {
				t.Skip(err)
			}
			want, _ := byGolly(t, path, to)
			start.Rule, want.Rule = r, r
			e := closing(t)(New(t.Context(), start, Options{Memory: 16 << 20}))
			run(t, e, want.Generation)
			checkPlane(t, e, want)
		})
	}
}
