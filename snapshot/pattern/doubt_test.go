package pattern_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/lifebatch/lifebatch/snapshot/pattern"
	"github.com/lifebatch/lifebatch/tile"
)

// readWarnings is read that also returns the warnings, a line each.
func readWarnings(t *testing.T, file string, options pattern.Options) (torus *tile.Torus, warnings string) {
	t.Helper()
	options.Warn = func(warning error) { warnings += warning.Error() + "\n" }
	torus, _ = read(t, file, options)
	return torus, warnings
}

// doubtful maps a file that is read to a part of its one warning.
var doubtful = map[string]string{
	"01 first\n0100\n0011\n1110\n":                                    `line 1, "01 first", could hold cells`,
	"first: 0100\n0100\n0011\n1110\n":                                 "line 1",
	"..... the top row\n.O..\n..OO\nOOO.\n":                           "line 1",
	".O..\n##..\n..OO\nOOO.\n":                                        `line 2, "##.."`,
	"#Life 1.05\n.*\n#.##\n..**\n***\n":                               "line 3",
	"_O__\n.O..\n..OO\nOOO.\n":                                        `line 1, "_O__"`,
	"□ ■ ■\n0100\n0011\n1110\n":                                       "line 1",
	strings.Repeat("Run 10\n", 70) + "0110 first\n0100\n0011\n1110\n": "line 64",
	"!Name: shape\n!A spaceship of B36/S23.\n.O..\n..OO\nOOO.\n":      "line 2 mentions B36/S23, but the file states no rule",
	"% b2/s\n0100\n0011\n1110\n":                                      "line 1 mentions B2/S,",
	"bo$2b2o$3o!\n\n0 1 0\n":                                          "line 3",
	"bo$2b2o$3o!\n2b2o$3o!\n":                                         "line 2",
	"x = 4, y = 3\nbo$2b2o$3o!\nx = 3, y = 1\n\n3o!":                  "line 5",
	"x = 4, y = 3, rule = LifeHistory\nBA$D.CE$3AF!":                  "boundary cells",
	"x = 4, y = 3, rule = B0123/S45\nbo$2b2o$3o!":                     "complement of the cells at odd generations",
	"[M2]\n#R B0/S8\n.*$..**$***$\n":                                  "complement of the cells at every generation",
	"P2 4 3 255 0 1 0 0 0 0 1 1 1 1 1 0":                              "only the values 0 and 1 of 255, so 1 is taken as alive",
	"P5 4 3 255\n\x00\x01\x00\x00\x00\x00\x01\x01\x01\x01\x01\x00":    "1 is taken as alive",
}

func TestDoubtfulFilesAreReadWithOneWarning(t *testing.T) {
	for file, want := range doubtful {
		torus, warnings := readWarnings(t, file, pattern.Options{})
		if rows(torus) != shape || !strings.Contains(warnings, want) || strings.Count(warnings, "\n") != 1 {
			t.Errorf("%q is %s, with the warnings %q; want %s and %q", file, rows(torus), warnings, shape, want)
		}
	}
}

func TestPlainFilesGiveNoWarning(t *testing.T) {
	for _, files := range spellings {
		for _, file := range files {
			if _, warnings := readWarnings(t, file, pattern.Options{}); warnings != "" && doubtful[file] == "" {
				t.Errorf("%q: %s", file, warnings)
			}
		}
	}
}

// Whatever stands beside the cells of a row, they are read, or the user is told.
func TestNoRowIsDroppedInSilence(t *testing.T) {
	styles := []struct{ dead, alive, separator string }{
		{"0", "1", ""}, {"0", "1", " "}, {"0", "1", ","}, {"0", "1", "\t"}, {"0.0", "1.0", ";"},
		{".", "O", ""}, {".", "O", " "}, {".", "*", ""}, {".", "#", ""}, {".", "#", " "}, {".", "X", ""}, {".", "x", " "},
		{"-", "#", ""}, {"-", "X", ""}, {"-", "O", ""}, {"-", "*", " "}, {" ", "#", ""}, {" ", "X", ""}, {" ", "*", ""}, {" ", "O", ""},
	}
	remarks := []string{"%s", "%s first", "%s <- the first row of the grid", "%s (top)", "row one: %s", "%s?", "%s z"}
	for _, style := range styles {
		for bits := 1; bits < 16; bits++ {
			row := fmt.Sprintf("%04b", bits)
			if style.dead == " " && strings.Count(row, "1") == 1 {
				continue // a lone # or X among words is prose
			}
			for at := range 3 {
				for _, remark := range remarks {
					lines := []string{"0110", "1011", "1101"}
					lines[at] = row
					population := int64(strings.Count(strings.Join(lines, ""), "1"))
					for i, line := range lines {
						cells := strings.Split(line, "")
						for x, cell := range cells {
							cells[x] = map[string]string{"0": style.dead, "1": style.alive}[cell]
						}
						lines[i] = strings.Join(cells, style.separator)
					}
					lines[at] = fmt.Sprintf(remark, lines[at])
					file, warned := strings.Join(lines, "\n"), false
					torus, _, err := pattern.Read(strings.NewReader(file), pattern.Options{Warn: func(error) { warned = true }})
					switch {
					case remark == "%s" && (err != nil || warned):
						t.Errorf("%q is refused or warned of: %v", file, err)
					case err != nil && !errors.Is(err, pattern.ErrInvalid):
						t.Errorf("%q: %v", file, err)
					case err == nil && !warned && torus.Population() != population:
						t.Errorf("%q is %s, in silence", file, rows(torus))
					}
				}
			}
		}
	}
}

func TestBoundaryCellsAreNotStepped(t *testing.T) {
	for _, file := range []string{
		"#CXRLE Gen=5\nx = 4, y = 2, rule = LifeHistory\n2.F$.3A!",
		"[M2]\n#R LifeHistory\n#G 5\n1 6 1 1 1\n",
	} {
		refuses(t, file, pattern.Options{To: 6}, "state 6")
		if _, warnings := readWarnings(t, file, pattern.Options{To: 5}); !strings.Contains(warnings, "state 6") {
			t.Errorf("%q without a step gives the warnings %q", file, warnings)
		}
		if torus, warnings := readWarnings(t, file, pattern.Options{To: 6, Rule: new(tile.Life())}); torus.Population() != 3 || warnings != "" {
			t.Errorf("%q as Life is %s, with the warnings %q", file, rows(torus), warnings)
		}
	}
}

func TestAPictureOfOneSideOfGreyIsWarnedOf(t *testing.T) {
	for file, want := range map[string]string{"P2 2 1 65535 0 255": "darker", "P2 2 1 255 200 255": "lighter"} {
		if _, warnings := readWarnings(t, file, pattern.Options{}); !strings.Contains(warnings, want) {
			t.Errorf("%q gives the warnings %q", file, warnings)
		}
	}
}
