package main

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// The first release wrote the transcript in this folder, and the run, which it stopped by --max-time.
const releasedPatterns = "testdata/first-release-patterns"

var firstRelease = flag.String("first-release", "", "write the transcript anew with this `program`, built from commit ad96026")

// patternCommands lists commands that need no torus to be named. A later one may use
// an earlier one's files.
func patternCommands() (lines []string) {
	for file := range strings.FieldsSeq("acorn.rle pos.rle far.rle empty.rle margin.rle g.lif g.mc pulsar.cells") {
		for _, rest := range []string{
			"--to 0 -o 0.pbm", "--to 131 --stats 1.csv -o 1.txt", "--to 200 --until-stable --stats 2.csv -o 2.npy",
			"--to 60 --dir " + file + ".run",
		} {
			lines = append(lines, "run "+file+" "+rest)
		}
		lines = append(lines, "resume "+file+".run --until-stable", "info "+file+".run")
	}
	for _, rest := range []string{
		"-o 3.cells", "-o 3.lif", "-o 3.csv", "-o 3.pgm", "--rule B03/S23 -o 3.rle", "--rule B2/S --engine dense --halo 4",
		"--stats 3.csv --stats-every log", "--invert", "-o acorn.rle", "-o 4.life.zst",
	} {
		lines = append(lines, "run acorn.rle --to 33 "+rest)
	}
	return append(lines, "info 4.life.zst", "run 4.life.zst --to 33 -o 4.pbm", "run acorn.rle --until-stable", "run acorn.rle --until-stable --to 1e9")
}

// transcribe gives a command's exit code, the hashes of its outputs, and those of its
// JSON values that depend on nothing else and that the first release had.
func transcribe(t *testing.T, program, dir, line string) string {
	words := strings.Fields(line)
	command := exec.CommandContext(t.Context(), program, append(words, "--json")...)
	command.Dir = dir
	printed, _ := command.Output()
	text := fmt.Sprintf("%s => exit %d", line, command.ProcessState.ExitCode())
	if !command.ProcessState.Success() {
		return text
	}
	var values map[string]json.RawMessage
	if err := json.Unmarshal(printed, &values); err != nil {
		t.Fatalf("%s: %v", line, err)
	}
	for _, key := range slices.Sorted(maps.Keys(values)) {
		if slices.Contains(strings.Fields("width height rule generation population density digest status period settled_at ranks dir out"), key) {
			text += fmt.Sprintf(" %s=%s", key, values[key])
		}
	}
	for i, word := range words {
		if (word == "-o" || word == "--stats") && !strings.HasSuffix(words[i+1], ".zst") {
			written, _ := os.ReadFile(filepath.Join(dir, words[i+1]))
			text += fmt.Sprintf(" %s=%.8x", words[i+1], sha256.Sum256(written))
		}
	}
	return text
}

func TestPatternsGiveWhatTheFirstReleaseGave(t *testing.T) {
	t.Parallel()
	dir, path := t.TempDir(), filepath.Join(releasedPatterns, "transcript.txt")
	if err := os.CopyFS(dir, os.DirFS(releasedPatterns)); err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, line := range patternCommands() {
		got = append(got, transcribe(t, cmp.Or(*firstRelease, "lifebatch"), dir, line)+"\n")
	}
	if *firstRelease != "" {
		if err := os.WriteFile(path, []byte(strings.Join(got, "")), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	transcript, err := os.ReadFile(path)
	want := slices.Collect(strings.Lines(string(transcript)))
	if err != nil || len(want) != len(got) {
		t.Fatalf("the transcript has %d commands, not %d, or %v", len(want), len(got), err)
	}
	for i := range got {
		if got[i] != want[i] {
			t.Errorf("got  %swant %s", got[i], want[i])
		}
	}
}

func TestFirstReleasesRunOfAPatternGoesOn(t *testing.T) {
	const repeated = "run acorn.rle --to 600 --stats-every 50 --stats run/stats.csv -o run/out.rle --dir run"
	goOn(t, releasedPatterns, map[string]storedWork{
		"resumed":  {"resume run", "from generation 288", "run/out.rle run/stats.csv"},
		"repeated": {repeated, "from generation 288", "run/out.rle run/stats.csv"},
	})
}

// This is the first format that holds the plane.
func TestStoredRunOnThePlaneGoesOn(t *testing.T) {
	const repeated = "run run/acorn.rle --to 5206 --stats-every 500 --stats run/stats.csv -o out.rle --dir run"
	goOn(t, "testdata/on-the-plane", map[string]storedWork{
		"snapshot": {"run run/gen-0000000000000001000.life.zst --to 5206 -o out.rle", "633", "out.rle"},
		"resumed":  {"resume run --to 5206 -o out.rle", "from generation 1000", "out.rle run/stats.csv"},
		"repeated": {repeated, "from generation 1000", "out.rle run/stats.csv"},
	})
}
