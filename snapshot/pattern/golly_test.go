package pattern_test

import (
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/lifebatch/lifebatch/internal/reference/tiletest"
	"github.com/lifebatch/lifebatch/internal/store/golly"
	"github.com/lifebatch/lifebatch/snapshot/pattern"
	"github.com/lifebatch/lifebatch/tile"
)

// These tests use bgolly and the pattern collection of Debian's golly package.

const gollyHome = "/usr/share/golly"

func needGolly(t *testing.T) {
	t.Helper()
	_, err := exec.LookPath("bgolly")
	if err == nil {
		_, err = os.Stat(gollyHome)
	}
	if err != nil && os.Getenv("CI") == "true" {
		t.Fatal(err)
	}
	if err != nil {
		t.Skipf("install Debian's golly: %v", err)
	}
}

// bgolly runs a file to a generation, and returns what it saves under a name.
// An RLE has the cells alone; a Macrocell has their position and generation too.
func bgolly(t *testing.T, path string, to int64, name string, flags ...string) string {
	t.Helper()
	saved := filepath.Join(t.TempDir(), name)
	flags = append(flags, "-q", "-q", "-m", fmt.Sprint(to), "-o", saved, path)
	printed, runErr := exec.Command("bgolly", flags...).CombinedOutput()
	file, err := os.ReadFile(saved)
	if err := errors.Join(runErr, err); err != nil {
		t.Fatalf("bgolly: %v\n%s", err, printed)
	}
	return string(file)
}

func tempFile(t *testing.T, content string) string {
	path := filepath.Join(t.TempDir(), "pattern")
	if err := os.WriteFile(path, []byte(content), 0o666); err != nil {
		t.Fatal(err)
	}
	return path
}

var rlePreamble = regexp.MustCompile(`(?m)^[#x].*$|\n`)

// rleCells leaves the cells of an RLE, which are the same wherever they lie.
func rleCells(file string) string { return rlePreamble.ReplaceAllString(file, "") }

func TestGollysCollection(t *testing.T) {
	needGolly(t)
	if testing.Short() {
		t.Skip("steps some 190 patterns")
	}
	outcomes := map[string]int{}
	err := filepath.WalkDir(gollyHome+"/Patterns", func(path string, entry fs.DirEntry, err error) error {
		// Scripts and archives are not pattern files.
		if err != nil || entry.IsDir() || strings.HasSuffix(path, ".lua") || strings.HasSuffix(path, ".py") || strings.HasSuffix(path, ".zip") {
			return err
		}
		name := strings.TrimPrefix(path, gollyHome+"/Patterns/")
		t.Run(name, func(t *testing.T) {
			if strings.HasPrefix(name, "Life/") || strings.HasPrefix(name, "Life-Like/") {
				outcomes["Life "+compareWithGolly(t, path, 1<<32)]++
			} else {
				// HashLife's giants would take most of the time.
				outcomes["other "+compareWithGolly(t, path, 1<<27)]++
			}
		})
		return nil
	})
	if t.Log(outcomes); err != nil || outcomes["Life matches"] < 163 || outcomes["other matches"] < 31 {
		t.Errorf("want at least 163 Life patterns to match, and 31 others; %v", err)
	}
}

func compareWithGolly(t *testing.T, path string, mostCells float64) (outcome string) {
	file, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	info, err := pattern.Inspect(strings.NewReader(string(file)), pattern.Options{})
	to := info.Generation + 100 // even, when Golly holds the true cells of the collection's B0 pattern
	var torus *tile.Torus
	if err == nil {
		torus, err = pattern.Load(path, pattern.Options{To: to, New: atMost(mostCells)})
	}
	switch {
	case errors.Is(err, tile.ErrSize):
		return "too large"
	case errors.Is(err, golly.ErrBoundaryCells), errors.Is(err, pattern.ErrInvalid) && strings.Contains(err.Error(), "is not supported"):
		return "unsupported"
	case err != nil:
		t.Fatal(err)
	}
	stepped(t, torus, to)

	var flags []string
	if info.Format == pattern.Macrocell {
		flags = []string{"-h"}
	}
	history := strings.Contains(string(file), " LifeHistory")
	if history {
		flags = []string{"-a", "RuleLoader", "-s", gollyHome + "/Rules/"}
	}
	theirs := bgolly(t, path, to, "end.rle", flags...)
	if history {
		twoStates, _ := read(t, theirs, pattern.Options{})
		theirs = write(t, twoStates, pattern.WriteOptions{Format: pattern.RLE})
	}
	if rleCells(write(t, torus, pattern.WriteOptions{Format: pattern.RLE})) != rleCells(theirs) {
		t.Fatalf("the cells differ at generation %d", to)
	}
	return "matches"
}

func TestGollyStepsOurToriAlike(t *testing.T) {
	needGolly(t)
	random := rand.New(rand.NewPCG(1, 2))
	for i := range 40 {
		most := []int{6, 70, 140}[i%3]
		torus := tiletest.Soup(1+random.IntN(most), 1+random.IntN(most), 0.4, uint64(i))
		rule, _ := tile.ParseRule([]string{"Life", "HighLife", "Day & Night", "Seeds"}[i%4])
		torus.SetRule(rule)
		torus.SetGeneration(random.Int64N(1 << 40))
		path := tempFile(t, write(t, torus, pattern.WriteOptions{Format: pattern.RLE}))
		for _, to := range []int64{torus.Generation(), torus.Generation() + 1 + random.Int64N(30)} {
			golly, _ := read(t, bgolly(t, path, to, "end.mc", "-h"), pattern.Options{})
			if stepped(t, torus, to); golly.Digest() != torus.Digest() || golly.Generation() != to || golly.Rule() != rule {
				t.Fatalf("under %v at generation %d we have\n%s\nand Golly, under %v at %d, has\n%s",
					rule, to, rows(torus), golly.Rule(), golly.Generation(), rows(golly))
			}
		}
	}
}

func TestGollyPlacesPatternsAlike(t *testing.T) {
	needGolly(t)
	for _, size := range []string{"8,8", "9,7", "12,11"} {
		for _, file := range []string{
			"x = 3, y = 3, rule = B3/S23:T%s\nbo$2bo$3o!\n",
			"x = 4, y = 2, rule = B3/S23:T%s\nbo$2o!\n",
			"#CXRLE Pos=-3,1\nx = 4, y = 2, rule = B3/S23:T%s\nb3o$o!\n",
			"#Life 1.05\n#R B3/S23:T%s\n#P -2 -3\n.*\n\n**\n#P 1 1\n*\n",
		} {
			file = fmt.Sprintf(file, size)
			ours, _ := read(t, file, pattern.Options{})
			if golly, _ := read(t, bgolly(t, tempFile(t, file), 0, "same.mc", "-h"), pattern.Options{}); golly.Digest() != ours.Digest() {
				t.Errorf("%q: we have %s, and Golly has %s", file, liveCells(ours), liveCells(golly))
			}
		}
	}
}

func TestGollyReadsRareSpellingsAlike(t *testing.T) {
	needGolly(t)
	for _, file := range []string{
		"!x\n.2O\n2O\n.O\n",
		"!x\n12.3O\n2O11.O\n13.O\n",
		"x = 10, y = 4\nbo$2bo$3o5b2x$8b2y!\n",
		"#Life 1.05\n#R23/36\n#P 0 0\n***\n*.*\n*..\n",
		"[M2]\n#RB36/S23\n***$*.*$*$\n4 0 0 0 1\n",
	} {
		torus, _ := read(t, file, pattern.Options{To: 3})
		stepped(t, torus, 3)
		ours, theirs := rleCells(write(t, torus, pattern.WriteOptions{Format: pattern.RLE})), rleCells(bgolly(t, tempFile(t, file), 3, "end.rle", "-h"))
		if ours != theirs {
			t.Errorf("%q: we have %s, and Golly has %s", file, ours, theirs)
		}
	}
}

func TestGollyComplementsB0WhenTheWarningSays(t *testing.T) {
	needGolly(t)
	for text, want := range map[string]string{"B013/S23": "at odd generations", "B0123478/S01234678": "at every generation"} {
		rule := tiletest.Must(tile.ParseRule(text))
		if when := golly.Complements(rule); when != want {
			t.Errorf("%v is said to be complemented %q", rule, when)
		}
		torus := tiletest.Soup(12, 10, 0.4, 1)
		torus.SetRule(rule)
		path := tempFile(t, write(t, torus, pattern.WriteOptions{Format: pattern.RLE}))
		always := rule.Next(true, 8)
		if always {
			torus = complement(t, torus) // as Golly understands the file
		}
		for to := int64(1); to <= 4; to++ {
			stepped(t, torus, to)
			shown := torus
			if always || to%2 == 1 {
				shown = complement(t, torus)
			}
			if ours, theirs := rleCells(write(t, shown, pattern.WriteOptions{Format: pattern.RLE})), rleCells(bgolly(t, path, to, "end.rle")); ours != theirs {
				t.Errorf("under %v at generation %d Golly has %s, not %s", rule, to, theirs, ours)
			}
		}
	}
}

func complement(t *testing.T, torus *tile.Torus) *tile.Torus {
	inverse, _ := read(t, write(t, torus, pattern.WriteOptions{Format: pattern.PBM}), pattern.Options{Invert: true, Rule: new(torus.Rule())})
	return inverse
}
