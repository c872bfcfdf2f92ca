package naive_test

import (
	"encoding/base64"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/lifebatch/lifebatch/internal/reference/naive"
	"github.com/lifebatch/lifebatch/internal/reference/tiletest"
	"github.com/lifebatch/lifebatch/tile"
)

// Under a random rule, one wrong neighbour soon changes the population.
func TestPopulationsMatchGollyOnEveryEdge(t *testing.T) {
	if _, err := exec.LookPath("bgolly"); err != nil && os.Getenv("CI") != "true" {
		t.Skipf("install Debian's golly: %v", err)
	}
	const generations = 12
	random, path := rand.New(rand.NewPCG(1, 1)), filepath.Join(t.TempDir(), "soup.rle")
	for i := range 200 {
		most := []int{2, 4, 14}[i%3]
		width, height := 1+random.IntN(most), 1+random.IntN(most)
		if i%4 == 0 {
			height = width
		}
		torus := tiletest.WithEdges(tiletest.Soup(width, height, 0.6, uint64(i)), tiletest.RandomEdges(random, width, height))
		torus.Set(0, 0, true)
		for torus.SetRule(tiletest.RandomRule(random)); torus.Rule().Apply([3][3]bool{}); { // Golly only imitates B0
			torus.SetRule(tiletest.RandomRule(random))
		}
		if err := os.WriteFile(path, []byte(rleOf(torus)), 0o666); err != nil {
			t.Fatal(err)
		}
		printed, err := exec.Command("bgolly", "-m", strconv.Itoa(generations), "-i", "1", path).CombinedOutput()
		lines := populationLine.FindAllStringSubmatch(string(printed), -1)
		if err != nil || len(lines) != generations+1 {
			t.Fatalf("bgolly: %v\n%s", err, printed)
		}
		board := naive.From(torus)
		for generation, line := range lines {
			if got := fmt.Sprint(board.Population()); got != line[1] {
				t.Errorf("%s, generation %d: %s cells, and %s in Golly", torus.Edges(), generation, got, line[1])
				break
			}
			board.Step(1)
		}
	}
}

var populationLine = regexp.MustCompile(`(?m)^\d+: (\d+)$`)

// rleOf writes every cell, and the rule as a MAP.
func rleOf(torus *tile.Torus) string {
	var table [64]byte
	for index := range 512 {
		var neighbourhood [3][3]bool
		for i := range 9 {
			neighbourhood[i/3][i%3] = index>>(8-i)&1 == 1
		}
		if torus.Rule().Apply(neighbourhood) {
			table[index/8] |= 0x80 >> (index % 8)
		}
	}
	var rle strings.Builder
	width, height := torus.Width(), torus.Height()
	fmt.Fprintf(&rle, "#CXRLE Pos=%d,%d\n", -(width / 2), -(height / 2))
	fmt.Fprintf(&rle, "x = %d, y = %d, rule = MAP%s:%s\n", width, height, base64.RawStdEncoding.EncodeToString(table[:]), torus.Edges())
	for y := range height {
		for x := range width {
			rle.WriteString(map[bool]string{false: "b", true: "o"}[torus.Alive(x, y)])
		}
		rle.WriteString("$\n")
	}
	return rle.String() + "!\n"
}
