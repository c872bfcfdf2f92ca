package bench

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/lifebatch/lifebatch/tile"
	"github.com/lifebatch/lifebatch/worker"
)

func checkGolly(rule tile.Rule) error {
	if _, err := exec.LookPath(string(Golly)); err != nil {
		return fmt.Errorf("%w: bgolly is not on the PATH; install Golly, or leave that baseline out", worker.ErrOption)
	}
	if rule.Next(false, 0) {
		return fmt.Errorf("%w: Golly steps another rule in place of %v, which has B0; leave that baseline out", worker.ErrOption, rule)
	}
	return nil
}

func (s *session) timeGolly(ctx context.Context, c *timedCase, generations int64) (timing, error) {
	soup, err := s.soup(c.size)
	if err != nil {
		return timing{}, err
	}
	folder, err := os.MkdirTemp("", "lifebatch-bench-")
	if err != nil {
		return timing{}, err
	}
	defer os.RemoveAll(folder)
	path := filepath.Join(folder, "soup.rle")
	if err := os.WriteFile(path, plainRLE(soup), 0o600); err != nil {
		return timing{}, err
	}
	log, err := exec.CommandContext(ctx, string(Golly), "-b", "-m", strconv.FormatInt(generations, 10), path).Output()
	if err != nil {
		return timing{}, cmp.Or(ctx.Err(), fmt.Errorf("bgolly: %w", err))
	}
	return readGollyLog(string(log), generations)
}

// plainRLE spells out every cell: a soup has no runs worth counting.
func plainRLE(t *tile.Torus) []byte {
	var text bytes.Buffer
	fmt.Fprintf(&text, "x = %d, y = %d, rule = %v:%s\n", t.Width(), t.Height(), t.Rule(), t.Edges())
	for y := range t.Height() {
		for x := range t.Width() {
			if t.Alive(x, y) {
				text.WriteByte('o')
			} else {
				text.WriteByte('b')
			}
		}
		text.WriteString("$\n")
	}
	text.WriteString("!\n")
	return text.Bytes()
}

// readGollyLog takes the stepping time from what "bgolly -b" prints: for each
// generation, "SECONDS GENERATION" and then "SECONDS pop POPULATION". Loading
// the file and counting the cells are left out.
func readGollyLog(log string, generations int64) (timing, error) {
	got := timing{workers: 1}
	counts, counted := int64(0), time.Duration(0)
	for line := range strings.Lines(log) {
		stamp, rest, _ := strings.Cut(strings.TrimSpace(line), " ")
		seconds, err := strconv.ParseFloat(stamp, 64)
		if err != nil {
			continue
		}
		now := time.Duration(seconds * float64(time.Second))
		if population, ok := strings.CutPrefix(rest, "pop "); ok {
			if got.population, err = strconv.ParseInt(strings.ReplaceAll(population, ",", ""), 10, 64); err != nil {
				return timing{}, fmt.Errorf("bgolly printed %.60q for a population", population)
			}
			counts, counted = counts+1, now
		} else if counts > 0 {
			got.stepping += now - counted
		}
	}
	if counts != generations+1 {
		return timing{}, errors.New("bgolly did not print a time and a population for each generation")
	}
	return got, nil
}
