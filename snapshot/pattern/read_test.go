package pattern_test

import (
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/klauspost/compress/zstd"
	"golang.org/x/text/encoding/unicode"

	"github.com/lifebatch/lifebatch/internal/reference/tiletest"
	"github.com/lifebatch/lifebatch/internal/store/snapfile"
	"github.com/lifebatch/lifebatch/snapshot/pattern"
	"github.com/lifebatch/lifebatch/tile"
)

func gzipped(file string) string {
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	io.WriteString(w, file)
	w.Close()
	return packed.String()
}

var zstdEncoder, _ = zstd.NewWriter(nil)

func zstded(file string) string { return string(zstdEncoder.EncodeAll([]byte(file), nil)) }

func utf16(order unicode.Endianness, mark unicode.BOMPolicy) func(string) string {
	return func(text string) string {
		encoded, _ := unicode.UTF16(order, mark).NewEncoder().String(text)
		return encoded
	}
}

var wrappings = map[string]func(string) string{
	"plain":       func(file string) string { return file },
	"gzip":        gzipped,
	"padded gzip": func(file string) string { return gzipped(file) + strings.Repeat("\x00", 512) },
	"two gzips":   func(file string) string { return gzipped(file[:3]) + gzipped(file[3:]) },
	"zstd":        zstded,
}

var savings = map[string]func(string) string{
	"CRLF":            strings.NewReplacer("\n", "\r\n").Replace,
	"CR":              strings.NewReplacer("\n", "\r").Replace,
	"CRCRLF":          strings.NewReplacer("\n", "\r\r\n").Replace,
	"byte-order mark": func(text string) string { return "\ufeff" + text },
	"UTF-16LE":        utf16(unicode.LittleEndian, unicode.UseBOM),
	"UTF-16BE":        utf16(unicode.BigEndian, unicode.UseBOM),
	"unmarked UTF-16": utf16(unicode.LittleEndian, unicode.IgnoreBOM),
}

func TestEverySpellingGivesTheSameCells(t *testing.T) {
	check := func(files map[pattern.Format][]string, changes map[string]func(string) string) {
		for format, files := range files {
			for _, file := range files {
				for name, change := range changes {
					torus, info, err := pattern.Read(strings.NewReader(change(file)), pattern.Options{})
					if err != nil {
						t.Errorf("%q as %s: %v", file, name, err)
					} else if rows(torus) != shape || info.Format != format || torus.Rule() != tile.Life() {
						t.Errorf("%q as %s is %s %s under %v, want %s %s", file, name, info.Format, rows(torus), torus.Rule(), format, shape)
					}
				}
			}
		}
	}
	check(spellings, wrappings)
	check(spellings, savings)
	check(binarySpellings, wrappings)
}

func TestBrokenFilesAreRefused(t *testing.T) {
	for file, want := range broken {
		refuses(t, file, pattern.Options{}, want)
		if strings.HasPrefix(want, "line") {
			refuses(t, savings["CRLF"](file), pattern.Options{}, want)
			refuses(t, savings["CR"](file), pattern.Options{}, want)
		}
	}
}

// layouts maps a file to its rows.
var layouts = map[string]string{
	"o3$o!":                                 "1/0/0/1",
	"x=3, y=3, rule=B3/S23\n3b$3b$3o!":      "000/000/111",
	"x = 2, y = 2\n!":                       "00/00",
	"x = 0, y = 0, rule = B3/S23\n!":        "0",
	".....\n###..\n.....\n":                 "00000/11100/00000",
	"###\n":                                 "111",
	"##\n##\n":                              "11/11",
	"---\n###\n---\n":                       "000/111/000",
	"!x\n.2O\n2O\n.O\n":                     "011/110/010",
	"bo$2bo$3o5b2x$8b2y!":                   "0100000000/0010000000/1110000011/0000000011",
	"3o":                                    "111",
	"!c\n\nO\n\n.O\n\n":                     "00/10/00/01/00",
	"\n*\n\n *\n":                           "00/10/00/01",
	"O\r\rO\r":                              "1/0/1",
	"O\r\r\rO\r":                            "1/0/0/1",
	"  \n  \n":                              "00/00",
	"#Life 1.05\n#P 0 0\n*\n\n*\n.\n*\n":    "1/1/0/1",
	"#Life 1.06\n":                          "0",
	"[M2]\n":                                "0",
	"1":                                     "1",
	"10\n":                                  "10",
	"1\n0\n":                                "1/0",
	"[1; 0]":                                "1/0",
	"1;0\n":                                 "10",
	"P4\n8 2\n\n ":                          "00001010/00100000",
	"P4\n8 1\r\n":                           "00001010",
	strings.Repeat("#C long\n", 2e4) + "o!": "1",
	"#C " + strings.Repeat("x", 1e5) + "\n" + strings.Repeat("bo", 5e4) + "!": strings.Repeat("01", 5e4),
}

func TestRowsAndMargins(t *testing.T) {
	for file, want := range layouts {
		if torus, _ := read(t, file, pattern.Options{}); rows(torus) != want {
			t.Errorf("%.80q is %.80s, want %.80s", file, rows(torus), want)
		}
	}
}

// statedRules maps a file to its rule and generation.
var statedRules = map[string]string{
	"#CXRLE Pos=0,0 Gen=9223372036854775807\nx=1,y=1,rule=3/23\no!": "B23/S3 9223372036854775807",
	"#CXRLE Gen=1,000\n#r 23/36\no!":                                "B36/S23 1000",
	"Title\n#r 23/36\nx = 1, y = 1\no!":                             "B36/S23 0",
	"x = 1, y = 1, rule = Day & Night\no!":                          "B3678/S34678 0",
	"#Life 1.05\n#R 125/36\n*\n":                                    "B36/S125 0",
	"[M2]\n#R B2/S\n#G 4294967296\n*$\n":                            "B2/S 4294967296",
	"!Rule: HighLife\nO\n":                                          "B36/S23 0",
	"#Life 1.05\n#R23/36\n*\n":                                      "B36/S23 0",
	"[M2]\n#RB36/S23\n#G7\n*$\n":                                    "B36/S23 7",
	"!R pentomino\n.OO\nOO\n.O\n":                                   "B3/S23 0",
	"# Rule: 23/36\nx = 1, y = 1\no!":                               "B36/S23 0",
	"!Rule: see the wiki\nO\n":                                      "B3/S23 0",
}

func TestRuleAndGeneration(t *testing.T) {
	for file, want := range statedRules {
		torus, _ := read(t, file, pattern.Options{})
		if got := fmt.Sprint(torus.Rule(), torus.Generation()); got != want {
			t.Errorf("%q gives %s, want %s", file, got, want)
		}
	}
}

func TestOptionsReplaceOnlyTheirOwnPartOfARule(t *testing.T) {
	seeds, _ := tile.ParseRule("Seeds")
	const file = "x = 1, y = 1, rule = 345/2/4:T0,8\no!"
	refuses(t, file, pattern.Options{Rule: &seeds}, "tube")
	refuses(t, file, sized(5, 5), "Generations")
	if torus, _ := read(t, file, pattern.Options{Rule: &seeds, Width: 5, Height: 4}); torus.Rule() != seeds || torus.Height() != 4 {
		t.Errorf("got %v on %d rows", torus.Rule(), torus.Height())
	}
	if torus, _ := read(t, "x = 1, y = 1, rule = Life:T10\no!", pattern.Options{Rule: &seeds}); torus.Rule() != seeds || torus.Height() != 10 {
		t.Errorf("got %v on %d rows", torus.Rule(), torus.Height())
	}
}

func TestTruncationIsAnError(t *testing.T) {
	torus := tiletest.Soup(9, 5, 0.5, 1)
	for _, format := range writable {
		file := write(t, torus, pattern.WriteOptions{Format: format})
		wholes := []string{gzipped(file), zstded(file)}
		if format == pattern.NPY || format == pattern.MAT || format == pattern.PBM || format == pattern.PGM || format == pattern.PNG {
			wholes = append(wholes, file)
		}
		for _, whole := range wholes {
			for length := range len(whole) {
				refuses(t, whole[:length], pattern.Options{}, "")
			}
		}
	}
}

func TestOnlyZerosMayFollowAGzip(t *testing.T) {
	refuses(t, gzipped("0 1\n")+"\x00\x00"+strings.Repeat("1 0\n", 9), pattern.Options{}, "damaged")
}

func TestVastInputsAreRefusedBeforeAllocating(t *testing.T) {
	needsWideInts(t)
	longRow := npy("|u1", "False", "(1, 999999999999999)", "", "", "")
	fullTree := "[M2]\n" + strings.Repeat("********$", 8) + "\n"
	for level := 4; level <= 60; level++ {
		fullTree += fmt.Sprintf("%d %[2]d %[2]d %[2]d %[2]d\n", level, level-3)
	}
	for _, file := range []string{
		"2000000000o2000000000$o!",
		"x = 1, y = 1, rule = Life:T2000000000\no!",
		"#Life 1.06\n0 0\n1000000000000 1000000000000\n",
		"P4\n2000000000 2000000000\n",
		npy("|u1", "False", "(2000000000, 2000000000)", "", "", ""),
		longRow,
		fullTree,
	} {
		if _, _, err := pattern.Read(strings.NewReader(file), pattern.Options{}); !errors.Is(err, tile.ErrSize) {
			t.Errorf("%.60q: %v, want ErrSize", file, err)
		}
	}
	refuses(t, fullTree, sized(8, 8), "larger than the 8x8")
	// Inspect makes no torus, so it cannot rely on that to refuse a size.
	if _, err := pattern.Inspect(strings.NewReader(longRow), pattern.Options{}); !errors.Is(err, tile.ErrSize) {
		t.Errorf("inspecting a vast array: %v, want ErrSize", err)
	}
}

func TestAFailureToReadIsNotBlamedOnTheFile(t *testing.T) {
	failure := errors.New("disk on fire")
	_, _, err := pattern.Read(io.MultiReader(strings.NewReader("0 1\n"), iotest.ErrReader(failure)), pattern.Options{})
	if !errors.Is(err, failure) || errors.Is(err, pattern.ErrInvalid) {
		t.Errorf("got %v", err)
	}
}

func TestALongStreamIsSpooled(t *testing.T) {
	want := tiletest.Soup(1500, 1500, 0.5, 1)
	stream := struct{ io.Reader }{strings.NewReader(write(t, want, pattern.WriteOptions{Format: pattern.CSV}))}
	if got, _, err := pattern.Read(stream, pattern.Options{}); err != nil || got.Digest() != want.Digest() {
		t.Errorf("the cells differ, or: %v", err)
	}
}

func TestASnapshotIsNotTakenForAPicture(t *testing.T) {
	var file bytes.Buffer
	want := tiletest.Soup(8, 8, 0.5, 1)
	want.SetGeneration(3)
	if err := snapfile.Write(&file, want); err != nil {
		t.Fatal(err)
	}
	for _, wrap := range wrappings {
		if got, info := read(t, wrap(file.String()), pattern.Options{}); info.Format != pattern.Snapshot || got.Generation() != 3 || !got.Equal(want) {
			t.Errorf("read as %+v", info)
		}
	}
}

func TestAVastMacrocellIsNeverPaintedOnATorus(t *testing.T) {
	if _, _, err := pattern.Read(strings.NewReader(solid(40)), sized(8, 8)); !errors.Is(err, pattern.ErrInvalid) {
		t.Errorf("got %v", err)
	}
}

func TestALineThatStatesTheRuleIsNeverCutShort(t *testing.T) {
	gap := strings.Repeat(" ", 70_000)
	for _, file := range []string{
		"x = 3, y = 1, rule = B3" + gap + "/S23\n3o!",
		"#r 23/3" + gap + "6\nx = 3, y = 1\n3o!",
		"#CXRLE Gen=1" + gap + "Pos=5,5\nx = 3, y = 1\n3o!",
	} {
		refuses(t, file, pattern.Options{}, "line 1: a line of the header is longer than the limit of 64 KiB")
	}
	if torus, _ := read(t, "#C"+gap+"a blinker\nx = 3, y = 1\n3o!", pattern.Options{}); rows(torus) != "111" {
		t.Errorf("below a long comment, got %s", rows(torus))
	}
	if torus, _ := read(t, "x = 3, y = 1, rule = B36/S23"+gap+"\n3o!", pattern.Options{}); rows(torus) != "111" || torus.Rule().String() != "B36/S23" {
		t.Errorf("below a padded header, got %s under %v", rows(torus), torus.Rule())
	}
}
