package main

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/lifebatch/lifebatch/internal/grid/plane"
	"github.com/lifebatch/lifebatch/internal/store/macrocell"
)

var macrocellGeneration = regexp.MustCompile(`#G (\d+)`)

// The command runs each pattern to the end. So does bgolly: from the start, and
// from the snapshot half way, as zstd gives it.
func TestDebiansHashLifePatternsMatchGolly(t *testing.T) {
	paths, _ := filepath.Glob("/usr/share/golly/Patterns/HashLife/*")
	_, noGolly := exec.LookPath("bgolly")
	_, noZstd := exec.LookPath("zstd")
	if noGolly != nil || noZstd != nil || len(paths) == 0 {
		if os.Getenv("CI") == "true" {
			t.Fatal("Debian's golly or zstd is not installed")
		}
		t.Skip("install Debian's golly and zstd")
	}
	for _, path := range paths {
		if name := filepath.Base(path); name != "wolfram22.mc" { // its rule is of one dimension
			t.Run(name, func(t *testing.T) { t.Parallel(); compareWithGolly(t, path) })
		}
	}
}

func compareWithGolly(t *testing.T, path string) {
	const half = 512
	dir := t.TempDir()
	execute := func(program string, args ...string) string {
		command := exec.CommandContext(t.Context(), program, args...)
		command.Dir = dir
		printed, err := command.CombinedOutput()
		if err != nil {
			t.Fatalf("%s %q: %v\n%s", program, args, err, printed)
		}
		return string(printed)
	}
	read := func(name string) (p plane.Plane, generation int) {
		text, err := os.ReadFile(filepath.Join(dir, name))
		if err == nil {
			p, err = macrocell.ReadCells(bytes.NewReader(text))
		}
		if err != nil {
			t.Fatal(err)
		}
		if match := macrocellGeneration.FindSubmatch(text); match != nil {
			generation, _ = strconv.Atoi(string(match[1]))
		}
		return p, generation
	}
	bgolly := func(from string, generation int, to string) {
		execute("bgolly", "-a", "HashLife", "-q", "-q", "-m", strconv.Itoa(generation), "-i", strconv.Itoa(half), "-o", to, from)
	}

	bgolly(path, 0, "start.mc")
	_, start := read("start.mc")
	if strings.Contains(path, ".rle") {
		path = "start.mc" // bgolly does not centre an RLE that has no position
	}
	end := start + 2*half
	summary := execute("lifebatch", "run", path, "--to", strconv.Itoa(end), "--dir", "run", "--snapshot-every", strconv.Itoa(start+half), "-o", "ours.mc", "--json")
	execute("zstd", "-d", fmt.Sprintf("run/gen-%019d.life.zst", start+half), "-o", "half.mc")
	bgolly("half.mc", end, "shared.mc")
	bgolly(path, end, "golly.mc")

	want, _ := read("golly.mc")
	if !strings.Contains(summary, fmt.Sprintf(`"population": %v,`, want.Population())) {
		t.Errorf("want %v cells, got %s", want.Population(), summary)
	}
	for _, name := range []string{"ours.mc", "shared.mc"} {
		if got, generation := read(name); got.Digest() != want.Digest() || generation != end {
			t.Errorf("%s has %v cells in %v at generation %d; want %v in %v", name, got.Population(), got.Box(), generation, want.Population(), want.Box())
		}
	}
}
