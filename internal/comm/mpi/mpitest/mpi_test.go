//go:build unix

package mpitest

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

func TestUnderMPI(t *testing.T) {
	if testing.Short() {
		t.Skip("builds the program three times")
	}
	for _, mpi := range implementations {
		t.Run(mpi.name, func(t *testing.T) {
			linked, plain := build(t, "mpicc."+mpi.name, "-tags", "mpi"), build(t, "")
			for name, test := range map[string]func(cluster){
				"uneven bands": unevenBands, "gliders": glidersWakeRanks, "resume": resumeOnOtherRanks,
				"signal": signalStopsAll, "kill": killedRank, "refusals": refusals, "measure": sweepAndBench,
				"other launcher": otherLauncher, "dead edges": deadEdges, "plane": patternOnThePlane, "save": saveOnRequest,
				"features": manyFeaturesAtOnce,
			} {
				if !isSampled(mpi) || name == "uneven bands" || name == "resume" {
					t.Run(name, func(t *testing.T) { test(cluster{t, mpi, plain, linked, t.TempDir()}) })
				}
			}
		})
	}
}

// isSampled reports whether an implementation leaves most cases to MPICH, which is the
// quicker to start and to abort. In CI each has them all.
func isSampled(mpi implementation) bool {
	_, err := exec.LookPath("mpicc.mpich")
	return err == nil && mpi.name != "mpich" && os.Getenv("CI") != "true"
}

func unevenBands(c cluster) {
	const job = "run --size 1301x1003 --soup 0.4 --to 333 --stats-every 7"
	want := c.summary(0, job+" --stats 0.csv -o 0.pbm")
	for ranks := 1; ranks <= 4; ranks++ {
		c.expectSummary(c.summary(ranks, fmt.Sprintf("%s --stats %d.csv -o %[2]d.pbm", job, ranks)), want)
		c.expectSameFiles(fmt.Sprint(ranks, ".csv"), "0.csv")
		c.expectSameFiles(fmt.Sprint(ranks, ".pbm"), "0.pbm")
	}
}

func glidersWakeRanks(c cluster) {
	c.check(os.WriteFile(filepath.Join(c.dir, "r.rle"), []byte("b2o$2o$bo!"), 0o666))
	for _, job := range []string{"run r.rle --size 900x701 --until-stable", "run r.rle --size 1024 --to 1e18"} {
		want := c.summary(0, job)
		for ranks := 2; ranks <= 4; ranks++ {
			c.expectSummary(c.summary(ranks, job), want)
		}
	}
}

func resumeOnOtherRanks(c cluster) {
	const soup = "run --size 1000x997 --soup 0.5"
	c.run(3, soup+" --to 100 --dir d")
	for i, ranks := range []int{2, 0, 4, 1} {
		to := fmt.Sprint(" --to ", 201+100*i)
		c.expectSummary(c.summary(ranks, "resume d"+to), c.summary(0, soup+to))
	}
}

const endless = "run --size 3000x2999 --soup 0.5 --engine dense"

func signalStopsAll(c cluster) {
	for i, signal := range []syscall.Signal{syscall.SIGUSR1, syscall.SIGTERM, syscall.SIGHUP} {
		dir := fmt.Sprint("d", i)
		p := c.launch(3, c.linked, endless+" --snapshot-every 300 --json --dir "+dir)
		c.awaitFile(dir + "/*00.life.zst")
		c.signalRank(i, signal)
		stopped := c.summaryOf(c.expectExit(p, 75))
		want := c.summary(0, fmt.Sprint(endless, " --to ", stopped.Generation))
		want.Status = "stopped"
		c.expectSummary(stopped, want)
	}
	c.expectExit(c.launch(2, c.linked, endless+" --max-time 1s --dir timed"), 75)
	c.run(0, "info --verify timed")
}

func killedRank(c cluster) {
	for dir, flags := range map[string]string{"stepping": " --snapshot-every 1000", "saving": " --snapshot-every 1"} {
		p := c.launch(3, c.linked, endless+flags+" --dir "+dir)
		c.awaitFile(dir + "/*0.life.zst")
		if dir == "saving" {
			c.awaitFile(dir + "/.*life.zst*")
		}
		c.signalRank(1, syscall.SIGKILL)
		if p.Wait() == nil {
			c.Fatal("the job outlived a rank")
		}
		to := fmt.Sprint(" --to ", c.summary(0, "info --verify "+dir).Generation+3)
		c.expectSummary(c.summary(2, "resume "+dir+to), c.summary(0, endless+to))
	}
}

const smallJob = "run --size 64x3 --soup 0.5 --to 1"

func refusals(c cluster) {
	c.expectRefusal(c.launch(4, c.linked, smallJob), "needs a row")
	c.expectRefusal(c.launch(2, c.plain, smallJob), "built without MPI")
	c.expectRefusal(c.launch(2, c.linked, "run missing.rle --to 1"), "missing.rle")
	c.expectRefusal(c.launch(2, c.linked, smallJob+" -o out.rle"), "pbm")
	c.run(0, "run --soup .4 --rule Life:K64*,64 --to 1 --dir klein")
	c.run(0, "convert klein klein.rle")
	for _, job := range []string{"run --soup .4 --rule Life:K64*,64 --to 9", "run klein.rle --to 9", "run klein --to 9", "resume klein --to 9", "bench --rule Life:K64*,64"} {
		c.expectRefusal(c.launch(2, c.linked, job), "MPI cannot share a Klein bottle")
	}
}

func deadEdges(c cluster) {
	const job = "run --size 301x203 --soup 0.4 --rule tlife --edges dead"
	c.run(2, job+" --to 100 --dir dead")
	c.expectSummary(c.summary(3, "resume dead --to 333"), c.summary(0, job+" --to 333"))
}

// cmd/lifebatch tries every pair of features on simulated ranks. These few are on real ones.
func manyFeaturesAtOnce(c cluster) {
	const job = "run --size 131x70 --soup 0.3 --rule B02/S34H --update-rate 0.9 --noise 0.01 --paste apg:xq4_153@5,22 --stats-columns births,deaths"
	want := c.summary(0, job+" --to 90 --stats 0.csv")
	c.run(3, job+" --to 45 --stats 3.csv --dir d")
	c.expectSummary(c.summary(2, "resume d --to 90"), want)
	c.expectSameFiles("3.csv", "0.csv")

	const sweep = "sweep --rule B36/S23:K32*,32 --seeds 1-9 --to 200 -o %[1]d-soups.csv --stats %[1]d-stats.csv --census %[1]d-census.csv"
	c.run(0, fmt.Sprintf(sweep, 0))
	c.run(2, fmt.Sprintf(sweep, 2))
	for _, name := range []string{"-soups.csv", "-stats.csv", "-census.csv"} {
		c.expectSameFiles("2"+name, "0"+name)
	}
}

func patternOnThePlane(c cluster) {
	c.check(os.WriteFile(filepath.Join(c.dir, "r.rle"), []byte("b2o$2o$bo!"), 0o666))
	c.run(3, "run r.rle --to 100 --dir d -o r.life.zst")
	c.run(0, "resume d --to 200")
	c.expectSummary(c.summary(2, "resume d --to 400 -o 2.pbm"), c.summary(0, "run r.rle --to 400 -o 0.pbm"))
	c.expectSameFiles("2.pbm", "0.pbm")
	c.expectSummary(c.summary(2, "run r.life.zst --to 400"), c.summary(0, "run r.life.zst --to 400"))
	c.expectRefusal(c.launch(2, c.linked, "run r.rle --to 1e9"), "MPI does not work on the infinite plane")
}

// otherLauncher is the one test that needs both implementations.
func otherLauncher(c cluster) {
	other := c
	if other.implementation = implementations[0]; c.name == other.name {
		other.implementation = implementations[1]
	}
	c.expectRefusal(other.launch(2, c.linked, smallJob), "use the launcher")
}

func (c cluster) expectRefusal(p *process, cause string) {
	c.Helper()
	if text := c.expectExit(p, 2).stderr.String(); strings.Count(text, "lifebatch: ") != 1 || !strings.Contains(strings.ToLower(text), strings.ToLower(cause)) {
		c.Errorf("want one message with %q, got:\n%s", cause, text)
	}
}

func sweepAndBench(c cluster) {
	const sweep = "sweep --size 32,64 --soup 0.3,0.5 --seeds 1-20 --until-stable --to 1e5 -o "
	c.run(0, sweep+"alone.csv")
	c.run(3, sweep+"shared.csv")
	c.expectSameFiles("shared.csv", "alone.csv")
	const search = "search --root mpi --soups 400 -o "
	c.run(0, search+"objects-alone.csv")
	c.run(3, search+"objects-shared.csv")
	c.expectSameFiles("objects-shared.csv", "objects-alone.csv")
	if report := c.run(2, "bench --size 512 --workers 1 --to 200 --json").stdout.String(); !strings.Contains(report, "cells_per_second") {
		c.Errorf("no rate in:\n%s", report)
	}
}

// A plain process sees the ranks' run, and has them all save.
func saveOnRequest(c cluster) {
	p := c.launch(3, c.linked, endless+" --dir d")
	c.awaitFile("d/lifebatch.status")
	saved := c.summary(0, "save d")
	c.expectSummary(c.summary(0, "run d --to "+fmt.Sprint(saved.Generation)), c.summary(0, fmt.Sprint(endless, " --to ", saved.Generation)))
	c.signalRank(0, syscall.SIGUSR1)
	c.expectExit(p, 75)
}
