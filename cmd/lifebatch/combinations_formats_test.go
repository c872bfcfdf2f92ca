package main

import (
	"bytes"
	"fmt"
	"image"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/lifebatch/lifebatch/snapshot"
	"github.com/lifebatch/lifebatch/snapshot/pattern"
	"github.com/lifebatch/lifebatch/tile"
)

// A holding is what a format holds beside the cells. Each that is not here comes from flags.
type holding struct{ size, plane, edges, rule, generation, chance bool }

// A formatFamily is the formats that hold the same.
type formatFamily struct {
	names []string
	holding
	readOnly bool
}

var formatFamilies = []formatFamily{
	{names: []string{"snapshot"}, holding: holding{size: true, plane: true, edges: true, rule: true, generation: true, chance: true}},
	{names: []string{"rle", "macrocell"}, holding: holding{size: true, plane: true, edges: true, rule: true, generation: true}},
	{names: []string{"matrix", "csv", "npy", "mat", "pbm", "pgm", "png"}, holding: holding{size: true}},
	{names: []string{"cells", "stars", "life106"}, holding: holding{plane: true}},
	{names: []string{"life105"}, holding: holding{plane: true, rule: true}, readOnly: true},
	{names: []string{"pairs"}, readOnly: true},
}

func holdingOf(format string) holding {
	return formatFamilies[slices.IndexFunc(formatFamilies, func(f formatFamily) bool { return slices.Contains(f.names, format) })].holding
}

func formatFeatures() (all []feature) {
	for _, family := range formatFamilies {
		for _, name := range family.names {
			switch {
			case name == "pairs":
				all = append(all, feature{withPairs, name})
			case family.readOnly:
				all = append(all, feature{withInput, name})
			case name == "pbm" || name == "snapshot":
				all = append(all, feature{withInput, name}, feature{withBandedOutput, name})
			default:
				all = append(all, feature{withInput, name}, feature{withOtherOutput, name})
			}
		}
	}
	return all
}

// write makes an input file. Its name gives no hint of the format.
func (t *trial) write(name, format string, grid *tile.Torus) string {
	var file bytes.Buffer
	switch options := (pattern.WriteOptions{Format: pattern.Format(format)}); format {
	case "pairs":
		for x, y := range grid.Cells(0, 0, trialSide, trialSide) {
			fmt.Fprintln(&file, x, y)
		}
	case "life105":
		var rows bytes.Buffer
		mustSucceed(t.T, pattern.Write(&rows, grid, pattern.WriteOptions{Format: pattern.Matrix}))
		fmt.Fprintf(&file, "#Life 1.05\n#R %v\n#P %d %[2]d\n%s", grid.Rule(), -trialSide/2, strings.NewReplacer("0", ".", "1", "*", " ", "").Replace(rows.String()))
	default:
		if t.has(withPattern) {
			options.Corner = new(image.Pt(-grid.Width()/2, -grid.Height()/2))
		}
		mustSucceed(t.T, pattern.Write(&file, grid, options))
	}
	mustSucceed(t.T, os.WriteFile(t.path(name), file.Bytes(), 0o666))
	return t.path(name)
}

var adviceInNote = regexp.MustCompile(`does not keep .*; give (.*) when you run the file`)

// advice returns the flags that the last command's notes say its output must be read with.
func (t *trial) advice() []string {
	if match := adviceInNote.FindStringSubmatch(t.notes); match != nil {
		return strings.Fields(strings.ReplaceAll(match[1], "'", ""))
	}
	return nil
}

// expectOutput reads the last command's output again, with no flags but those that it advised.
// Only the generation may be lost in silence, since it does not change how the cells go on.
func (t *trial) expectOutput(want state) {
	t.Helper()
	path, holds, advice := t.path("out"), holdingOf(t.outputFormat()), t.advice()
	if !holds.generation {
		want.Generation = 0
	}
	if !holds.chance && want.Noise != 0 {
		expect(t, "a note on the noise", strings.Contains(t.notes, "noise"), true)
		want.UpdateRate, want.Noise, want.Seed = 0, 0, 0
	}
	if holds.edges {
		expect(t, "the flags that the format needs", advice, []string(nil))
	}
	if t.outputFormat() != "snapshot" {
		t.doAlone("convert", []string{path, t.path("again.life.zst")}, advice)
		path = t.path("again.life.zst")
	}
	if want.Edges == "" {
		p, err := snapshot.LoadPlane(path)
		mustSucceed(t.T, err)
		expect(t, "the output", stateOfPlane(p), want)
		return
	}
	torus, err := snapshot.Load(path)
	mustSucceed(t.T, err)
	expect(t, "the output", stateOfTorus(torus), want)
}
