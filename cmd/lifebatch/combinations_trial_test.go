package main

import (
	"cmp"
	"encoding/csv"
	"encoding/json"
	"fmt"
	"image"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/lifebatch/lifebatch/internal/comm"
	"github.com/lifebatch/lifebatch/internal/comm/commtest"
	"github.com/lifebatch/lifebatch/internal/reference/tiletest"
	"github.com/lifebatch/lifebatch/tile"
)

// A trial tries one combination, in a folder of its own.
type trial struct {
	*testing.T
	combination
	model
	conflicts     []conflict // none if it should work
	noEdgesFlag   bool       // whether the command takes dead edges only as a suffix
	dir           string
	stdout, notes string // of the last command
}

func newTrial(t *testing.T, c combination, conflicts []conflict) *trial {
	return &trial{T: t, combination: c, conflicts: conflicts, dir: t.TempDir()}
}

func (t *trial) path(name string) string { return filepath.Join(t.dir, name) }

// do runs a command, on three ranks if the trial has MPI. It reports whether there are
// results to check, which there are not if the command is refused as it should be.
func (t *trial) do(command string, args ...[]string) bool {
	t.Helper()
	ranks := 1
	if t.has(withRanks) {
		ranks = 3
	}
	if t.conflicts != nil {
		t.expectRefusal(ranks, command, args...)
		return false
	}
	t.expectExit(0, ranks, command, args...)
	return true
}

func (t *trial) doAlone(command string, args ...[]string) {
	t.Helper()
	t.expectExit(0, 1, command, args...)
}

func (t *trial) expectExit(want, ranks int, command string, args ...[]string) {
	t.Helper()
	line, codes := append([]string{command}, slices.Concat(args...)...), make([]int, ranks)
	var stdout, notes strings.Builder
	commtest.Run(ranks, func(c comm.Comm) {
		a := &app{stdout: io.Discard, stderr: io.Discard, ranks: c}
		if c.Rank() == 0 {
			a.stdout, a.stderr = &stdout, &notes
		}
		codes[c.Rank()] = a.execute(slices.Clone(line))
	})
	t.stdout, t.notes = stdout.String(), notes.String()
	t.Logf("lifebatch %s\n%s", strings.Join(line, " "), t.notes)
	expect(t, "the ranks' exit codes", codes, slices.Repeat([]int{want}, ranks))
}

var wayOutInMessage = regexp.MustCompile(`[;:,] (use|give|leave|run|start|convert|do without|write|objects need)\b`)

func (t *trial) expectRefusal(ranks int, command string, args ...[]string) {
	t.Helper()
	before := t.files()
	t.expectExit(2, ranks, command, args...)
	_, message, _ := strings.Cut(strings.ReplaceAll(t.notes, t.dir, ""), "lifebatch: ")
	if !slices.ContainsFunc(t.conflicts, func(c conflict) bool { return c.isNamedIn(message) }) || !wayOutInMessage.MatchString(message) {
		t.Errorf("the message should name both sides of one of %q, and a way out", t.conflicts)
	}
	if after := t.files(); !maps.Equal(before, after) || t.stdout != "" {
		t.Errorf("a refused command printed %q, or changed the files\n%q\nto\n%q", t.stdout, before, after)
	}
}

// files returns the content of every file in the trial's folder, and nothing for each folder.
func (t *trial) files() map[string]string {
	files := map[string]string{}
	mustSucceed(t.T, fs.WalkDir(os.DirFS(t.dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if files[name] = ""; err == nil && !entry.IsDir() {
			files[name] = t.read(name)
		}
		return err
	}))
	return files
}

func (t *trial) read(name string) string {
	t.Helper()
	data, err := os.ReadFile(t.path(name))
	mustSucceed(t.T, err)
	return string(data)
}

// columns returns some columns of each row of a CSV, with commas between them.
func (t *trial) columns(name string, headings ...string) (rows []string) {
	t.Helper()
	records, err := csv.NewReader(strings.NewReader(t.read(name))).ReadAll()
	mustSucceed(t.T, err)
	for _, record := range records[1:] {
		var row []string
		for _, heading := range headings {
			row = append(row, record[slices.Index(records[0], heading)])
		}
		rows = append(rows, strings.Join(row, ","))
	}
	return rows
}

func reportOf[T any](t *trial) (report T) {
	t.Helper()
	mustSucceed(t.T, json.Unmarshal([]byte(t.stdout), &report))
	return report
}

func expect[T any](t *trial, what string, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Fatalf("%s:\ngot  %+v\nwant %+v", what, got, want)
	}
}

// nextModel finds the first later seed that puts the features to work: cells are left, and for
// --until-stable or a census they settle, but not at once.
func (t *trial) nextModel(steps int) {
	generation := int64(0)
	if format := t.valueOf(withInput); format != "" && holdingOf(format).generation {
		generation = 100
	}
	if t.conflicts != nil { // there may be no such grid, and any will do
		t.model = newModel(nil, t.seed+1, 0, 0)
		t.start.SetRule(tiletest.Must(tile.ParseRule(t.rule())))
		return
	}
	settles := t.has(withUntilStable) || t.has(withCensus) && !t.has(withChance)
	if settles {
		steps = stableSteps
	}
	for range 200 {
		t.model = newModel(t.combination, t.seed+1, generation, steps)
		if t.result().Population() > 0 && (!settles || t.settledAt > trialSteps/2) {
			return
		}
	}
	t.Fatal("no seed suits")
}

// when returns args if the trial has a group.
func (t *trial) when(g group, args ...string) []string {
	if !t.has(g) {
		return nil
	}
	return args
}

// ruleArgs gives the rule, edges and chance, but for those that the input holds.
func (t *trial) ruleArgs(holds holding) (args []string) {
	flag, edges := "--rule", t.edges()
	if t.has(withRuleList) {
		flag = "--rules"
	}
	if holds.edges {
		edges = ""
	} else if t.has(withDeadEdges) && !t.noEdgesFlag {
		args, edges = []string{"--edges", "dead"}, ""
	}
	if edges != "" {
		args = append(args, flag, t.rule()+":"+edges)
	} else if !holds.rule {
		args = append(args, flag, t.rule())
	}
	if t.has(withChance) && !holds.chance {
		args = append(args, "--update-rate", fmt.Sprint(trialRate), "--noise", fmt.Sprint(trialNoise))
	}
	return args
}

var sizeArgs = []string{"--size", fmt.Sprint(trialSide)}

// soupOrInput gives the model's start as a soup, unless the trial has an input.
func (t *trial) soupOrInput() []string {
	if t.valueOf(withInput) != "" || t.has(withPattern) {
		return t.input()
	}
	return slices.Concat(sizeArgs, []string{"--soup", fmt.Sprint(trialDensity), "--seed", fmt.Sprint(t.seed)}, t.ruleArgs(holding{}), t.placeArgs())
}

// input gives the model's start as a file, by default a matrix.
func (t *trial) input() []string {
	format := cmp.Or(t.valueOf(withInput), "matrix")
	holds := holdingOf(format)
	if t.has(withPattern) {
		format, holds = "rle", holding{rule: true}
	}
	args := slices.Concat([]string{t.write("in", format, t.start)}, t.ruleArgs(holds), t.placeArgs())
	if !holds.size && (!t.isUnbounded() || format == "pairs") {
		args = append(args, sizeArgs...)
	}
	if !holds.chance {
		args = append(args, t.when(withChance, "--seed", fmt.Sprint(t.seed))...)
	}
	return args
}

// placeArgs gives the plane and the paste.
func (t *trial) placeArgs() []string {
	args := t.when(withPlane, "--plane")
	if corner := pastedCorner; t.has(withPaste) {
		if t.isUnbounded() {
			corner = corner.Sub(image.Pt(trialSide/2, trialSide/2))
		}
		mustSucceed(t.T, os.WriteFile(t.path("glider"), []byte("bo$2bo$3o!"), 0o666))
		args = append(args, "--paste", fmt.Sprintf("%s@%d,%d", t.path("glider"), corner.X, corner.Y))
	}
	return args
}

func (t *trial) outputFormat() string { return cmp.Or(t.valueOf(withOtherOutput), "snapshot") }

// jobArgs gives the flags that run and resume share.
func (t *trial) jobArgs() []string {
	return slices.Concat(
		[]string{"-o", t.path("out"), "--format", t.outputFormat()},
		t.when(withHashlife, "--engine", "hashlife"),
		t.when(withUntilStable, "--until-stable"),
		t.when(withFrames, "--frames", t.path("frames.npy")),
		t.when(withStats, "--stats", t.path("stats.csv"), "--stats-columns", "births,deaths"),
	)
}

// limit gives the model's last generation.
func (t *trial) limit() []string {
	return []string{"--to", fmt.Sprint(max(t.history[len(t.history)-1].Generation(), 1))}
}
