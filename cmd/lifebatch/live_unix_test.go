//go:build unix

package main

import (
	"encoding/json"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"testing"
)

func TestInfoAndSaveOfARunningJob(t *testing.T) {
	t.Parallel()
	type report struct {
		Generation int64
		Digest     string
		Run        struct {
			Running    bool
			Host       string
			Generation int64
			Rate       float64
			Age        *float64 `json:"snapshot_age_seconds"`
			Disk       int64    `json:"disk_bytes"`
		}
	}
	dir := t.TempDir()
	ask := func(line string) (r report) {
		command := exec.Command("lifebatch", strings.Fields(line+" --json")...)
		command.Dir = dir
		out, err := command.Output()
		mustSucceed(t, err)
		mustSucceed(t, json.Unmarshal(out, &r))
		return r
	}
	refused := func(line, mention string) {
		if code, notes := startChild(t, dir, line).end(); code != 2 || !strings.Contains(notes, mention) {
			t.Errorf("%s: exit code %d: %s", line, code, notes)
		}
	}
	run := startChild(t, dir, endlessRun+" --dir d")
	run.await(t, "now repeats")

	host, _ := os.Hostname()
	first := ask("info d").Run
	if !first.Running || first.Host != host || first.Generation == 0 || first.Rate == 0 || first.Age != nil || first.Disk == 0 {
		t.Errorf("before a snapshot: %+v", first)
	}
	refused("lifebatch render d -o d.png", "lifebatch save d")
	refused("lifebatch watch d", "lifebatch save d")
	saved := ask("save d")

	mustSucceed(t, run.Process.Kill())
	run.end()
	if runtime.GOOS != "linux" {
		return // elsewhere, telling that it is dead takes ten seconds
	}
	if last := ask("info d"); last.Run.Running || last.Run.Host != "" || last.Run.Age == nil || last.Generation != saved.Generation || saved.Generation < first.Generation {
		t.Errorf("after saving %d and a kill: %+v", saved.Generation, last)
	}
	refused("lifebatch save d", "nothing is running in d")
	ask("resume d --to 1e12")
	if names, _ := os.ReadDir(dir + "/d"); len(names) != 4 {
		t.Errorf("the folder holds %v, and not just two snapshots, the settings and the lock", names)
	}
}
