//go:build unix

package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

func TestSlurmScriptNeedsAFolder(t *testing.T) {
	bash, err := exec.LookPath("bash")
	if err != nil {
		t.Skip(err)
	}
	// Stand-ins for Slurm's commands, under which every run stops early.
	tools := t.TempDir()
	for name, script := range map[string]string{"srun": "echo started; exit 75", "scontrol": `echo "$@"`} {
		if err := os.WriteFile(filepath.Join(tools, name), []byte("#!/bin/sh\n"+script+"\n"), 0o777); err != nil {
			t.Fatal(err)
		}
	}
	for args, want := range map[string]struct {
		code   int
		output string
	}{
		"--size 64 --soup 0.5":         {2, "slurm.sh: give --dir"},
		"--size 64 --soup 0.5 --dir d": {75, "started\nrequeue 7\n"},
		"--dir=d --size 64 --soup 0.5": {75, "started\nrequeue 7\n"},
	} {
		command := exec.Command(bash, append([]string{"../../examples/slurm.sh"}, strings.Fields(args)...)...)
		command.Env = []string{"PATH=" + tools, "SLURM_JOB_ID=7"}
		output, _ := command.CombinedOutput()
		if code := command.ProcessState.ExitCode(); code != want.code || !strings.HasPrefix(string(output), want.output) {
			t.Errorf("%s: exit code %d, and %q", args, code, output)
		}
	}
}
