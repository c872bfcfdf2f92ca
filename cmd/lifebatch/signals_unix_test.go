//go:build unix

package main

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"
)

// A child is the program at work in a folder of its own. The test harness has
// put it on the PATH.
type child struct {
	*exec.Cmd
	notes *bufio.Reader
	pipe  io.Closer
}

func startChild(t *testing.T, dir, line string) child {
	t.Helper()
	words := strings.Fields(line)
	command := exec.CommandContext(t.Context(), words[0], words[1:]...)
	command.Dir, command.Env = dir, append(os.Environ(), "GORACE=atexit_sleep_ms=0")
	pipe, err := command.StderrPipe()
	if err == nil {
		err = command.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	return child{command, bufio.NewReader(pipe), pipe}
}

func (c child) await(t *testing.T, note string) {
	t.Helper()
	for line := ""; !strings.Contains(line, note); {
		var err error
		if line, err = c.notes.ReadString('\n'); err != nil {
			t.Fatalf("it ended without saying %q", note)
		}
	}
}

func (c child) end() (code int, notes string) {
	rest, _ := io.ReadAll(c.notes)
	_ = c.Wait() // the code tells all
	return c.ProcessState.ExitCode(), string(rest)
}

const endlessRun = "lifebatch run --size 20 --soup 0.5"

func TestSignalsSaveTheRun(t *testing.T) {
	for _, s := range []syscall.Signal{syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGUSR1, syscall.SIGXCPU} {
		if !slices.Contains(stopSignals(), os.Signal(s)) {
			continue // the tests themselves run under nohup
		}
		dir := t.TempDir()
		c := startChild(t, dir, endlessRun)
		c.await(t, "now repeats")
		c.Process.Signal(s)
		code, notes := c.end()
		_, resume, _ := strings.Cut(notes, "go on with:")
		if code != 75 || resume == "" {
			t.Fatalf("%v: exit code %d: %s", s, code, notes)
		}
		if code, notes := startChild(t, dir, resume+" --to 1e12").end(); code != 0 || !strings.Contains(notes, "resuming") {
			t.Errorf("%s: exit code %d: %s", resume, code, notes)
		}
	}
}

func TestSignalSavesARunOnThePlane(t *testing.T) {
	dir := t.TempDir()
	c := startChild(t, dir, endlessRun+" --plane --dir d")
	c.await(t, "with no --to")
	c.Process.Signal(syscall.SIGUSR1)
	if code, notes := c.end(); code != 75 {
		t.Fatalf("exit code %d: %s", code, notes)
	}
	if code, notes := startChild(t, dir, "lifebatch resume d --to 1e15").end(); code != 0 || !strings.Contains(notes, "resuming") {
		t.Errorf("resuming: exit code %d: %s", code, notes)
	}
}

func TestHangupIsIgnoredUnderNohup(t *testing.T) {
	c := startChild(t, t.TempDir(), "nohup "+endlessRun)
	c.await(t, "now repeats")
	c.Process.Signal(syscall.SIGHUP)
	c.Process.Signal(syscall.SIGTERM)
	if code, notes := c.end(); code != 75 || !strings.Contains(notes, "terminated") {
		t.Errorf("exit code %d: %s", code, notes)
	}
}

func TestRunIsSavedThoughItsLogHasClosed(t *testing.T) {
	dir := t.TempDir()
	c := startChild(t, dir, endlessRun)
	c.await(t, "now repeats")
	c.pipe.Close()
	c.Process.Signal(os.Interrupt)
	code, _ := c.end()
	if saved, _ := filepath.Glob(filepath.Join(dir, "*", "*.life.zst")); code != 75 || len(saved) != 1 {
		t.Errorf("exit code %d, with snapshots %q", code, saved)
	}
}

func TestSecondInterruptQuitsAtOnce(t *testing.T) {
	dir := t.TempDir()
	// Nobody reads this output, so the run would wait for ever as it ends.
	if err := syscall.Mkfifo(filepath.Join(dir, "out.rle"), 0o666); err != nil {
		t.Fatal(err)
	}
	c := startChild(t, dir, endlessRun+" --dir d -o out.rle")
	c.await(t, "now repeats")
	go func() {
		for c.Process.Signal(os.Interrupt) == nil {
			time.Sleep(150 * time.Millisecond)
		}
	}()
	if code, notes := c.end(); code != 130 {
		t.Errorf("exit code %d: %s", code, notes)
	}
	if code, notes := startChild(t, dir, "lifebatch resume d --to 1e12").end(); code != 0 || strings.Contains(notes, "warning") {
		t.Errorf("resuming: exit code %d: %s", code, notes)
	}
}

func TestSecondWriterIsRefusedUntilTheFirstDies(t *testing.T) {
	dir := t.TempDir()
	first := startChild(t, dir, endlessRun+" --dir d")
	first.await(t, "now repeats")
	if code, notes := startChild(t, dir, "lifebatch resume d --to 1e12").end(); code != 2 || !strings.Contains(notes, "in use") {
		t.Errorf("beside the first: exit code %d: %s", code, notes)
	}
	first.Process.Kill()
	first.end()
	if code, notes := startChild(t, dir, "lifebatch resume d --to 1e12").end(); code != 0 {
		t.Errorf("after its death: exit code %d: %s", code, notes)
	}
}

// Each leg is killed a random moment after it has saved something new, so the
// loop ends, and has many kills, on a machine of any speed.
func TestKilledAgainAndAgain(t *testing.T) {
	const line = "lifebatch run --size 300x200 --soup 0.5 --to 1000 --stats stats.csv --stats-every 3 -o out.pbm --frames all.npy --frames-every 7 --region 5,5,90x70"
	killAgainAndAgain(t, line)
	killAgainAndAgain(t, line+" --plane")
}

func killAgainAndAgain(t *testing.T, line string) {
	unbroken, dir := t.TempDir(), t.TempDir()
	startChild(t, unbroken, line).end()
	newest := func() string {
		saved, _ := filepath.Glob(filepath.Join(dir, "d", "gen-*.life.zst"))
		return slices.Max(append(saved, ""))
	}

	random, kills := rand.New(rand.NewPCG(9, 9)), 0
	for code := -1; code != 0; kills++ {
		before, ended := newest(), make(chan struct{})
		c := startChild(t, dir, line+" --dir d --snapshot-every 20 --keep 2")
		delay := time.Duration(random.IntN(3000)) * time.Microsecond
		go func() {
			for newest() == before {
				select {
				case <-ended:
					return
				case <-time.After(time.Millisecond):
				}
			}
			time.Sleep(delay)
			c.Process.Kill()
		}()
		var notes string
		code, notes = c.end()
		if close(ended); code > 0 || strings.Contains(notes, "warning") {
			t.Fatalf("after %d kills: exit code %d: %s", kills, code, notes)
		}
	}
	for _, name := range []string{"stats.csv", "out.pbm", "all.npy"} {
		want, errWant := os.ReadFile(filepath.Join(unbroken, name))
		got, errGot := os.ReadFile(filepath.Join(dir, name))
		if err := errors.Join(errWant, errGot); err != nil || !bytes.Equal(got, want) {
			t.Errorf("%s differs from an unbroken run's, or %v", name, err)
		}
	}
	t.Logf("%d kills", kills-1)
}
