//go:build unix

package main

import (
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"
)

func TestSecondWriterOfStatisticsIsRefused(t *testing.T) {
	dir := t.TempDir()
	first := startChild(t, dir, endlessRun+" --stats s.csv")
	first.await(t, "now repeats")
	for _, line := range []string{endlessRun + " --to 5 --stats s.csv", endlessRun + " --to 5 -o s.csv"} {
		if code, notes := startChild(t, dir, line).end(); code != 2 || !strings.Contains(notes, "s.csv is in use") {
			t.Errorf("%s: exit code %d: %s", line, code, notes)
		}
	}
	first.Process.Kill()
	first.end()
}

func TestIdlePipeNeverBlocksAStop(t *testing.T) {
	for name, c := range map[string]struct {
		line, note   string
		code, saves  int
		pipeIsOpened bool // but not read
	}{
		"rows":         {"run --size 64 --soup .5 --to 1e9 --stats pipe", "stopped by --max-time, and saved", 75, 1, true},
		"a grid":       {"run --size 1024 --soup .5 --to 1 -o pipe --format cells", "stopped by --max-time, and saved", 75, 1, true},
		"no reader":    {"run --size 8 --soup .5 --to 1 -o pipe --format cells", "stopped by --max-time, and saved", 75, 1, false},
		"a sweep":      {"sweep --size 8 --seeds 1-1e9 --to 1 -o pipe", "cannot write pipe: nothing is reading it", 75, 0, false},
		"no writer":    {"run pipe --to 1", "while waiting for the input", 1, 0, false},
		"a mute input": {"run pipe --to 1", "while waiting for the input", 1, 0, true},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			dir := t.TempDir()
			path := filepath.Join(dir, "pipe")
			if err := syscall.Mkfifo(path, 0o666); err != nil {
				t.Fatal(err)
			}
			if c.pipeIsOpened {
				pipe, err := os.OpenFile(path, os.O_RDWR, 0)
				if err != nil {
					t.Fatal(err)
				}
				defer pipe.Close()
			}
			code, notes := startChild(t, dir, "lifebatch "+c.line+" --max-time 300ms").end()
			saved, _ := filepath.Glob(filepath.Join(dir, "*", "*.life.zst"))
			if code != c.code || !strings.Contains(notes, c.note) || len(saved) != c.saves {
				t.Errorf("exit code %d, with snapshots %q: %s", code, saved, notes)
			}
		})
	}
}

func TestInterruptedConversionLeavesNoDraft(t *testing.T) {
	dir := t.TempDir()
	startChild(t, dir, "lifebatch run --size 8192 --soup .5 --to 0 -o in.pbm").end()
	drafts := func() []string {
		paths, _ := filepath.Glob(filepath.Join(dir, ".out*"))
		return paths
	}
	// Signal a conversion that has begun to write, and has seconds of work left.
	interrupt := func(s syscall.Signal) {
		c := startChild(t, dir, "lifebatch convert in.pbm out.rle.gz")
		for writing := false; !writing; time.Sleep(time.Millisecond) {
			if _, err := os.Stat(filepath.Join(dir, "out.rle.gz")); err == nil {
				t.Skip("the conversion ended before it could be interrupted")
			}
			for _, path := range drafts() {
				info, err := os.Stat(path)
				writing = err == nil && info.Size() > 0
			}
		}
		c.Process.Signal(s)
		c.end()
	}
	if interrupt(syscall.SIGTERM); drafts() != nil {
		t.Errorf("a signal left %q", drafts())
	}
	interrupt(syscall.SIGKILL)
	if code, notes := startChild(t, dir, "lifebatch run --size 8 --soup .5 --to 0 -o out.rle.gz").end(); code != 0 || drafts() != nil {
		t.Errorf("the next writer left %q, with exit code %d: %s", drafts(), code, notes)
	}
}
