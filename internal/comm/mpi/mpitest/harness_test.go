//go:build unix

package mpitest

import (
	"bytes"
	"context"
	"encoding/json"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"
)

// An implementation is one MPI, under Debian's names for its commands.
type implementation struct {
	name, rankVariable string
	launchFlags        []string
}

var implementations = []implementation{
	{"openmpi", "OMPI_COMM_WORLD_RANK", strings.Fields(
		"--allow-run-as-root --oversubscribe --bind-to none --mca pml ob1 --mca btl self,vader --mca oob_tcp_if_include lo")},
	{"mpich", "PMI_RANK", strings.Fields("-launcher fork -hosts 127.0.0.1 -iface lo -genv UCX_TLS self,sm")},
}

// A cluster runs commands in a folder of its own.
type cluster struct {
	*testing.T
	implementation
	plain, linked string // the two builds
	dir           string
}

// require skips a test for want of an outside tool, except in CI.
func require(t *testing.T, tool string) {
	t.Helper()
	if _, err := exec.LookPath(tool); err != nil && os.Getenv("CI") != "true" {
		t.Skip(err)
	}
}

func build(t *testing.T, compiler string, flags ...string) string {
	t.Helper()
	dependOnSources(t)
	binary := filepath.Join(t.TempDir(), "lifebatch")
	command := exec.Command("go", append(append([]string{"build", "-o", binary}, flags...), "../../../../cmd/lifebatch")...)
	if compiler != "" {
		require(t, compiler)
		command.Env = append(os.Environ(), "CC="+compiler, "CGO_ENABLED=1")
	}
	if output, err := command.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	return binary
}

// dependOnSources keeps go test from reusing a result after the program has
// changed. Its cache knows the folders that a test lists, but not what a
// child process compiles.
func dependOnSources(t *testing.T) {
	t.Helper()
	for _, dir := range []string{"cmd", "internal", "tile", "worker", "snapshot", "bench"} {
		err := filepath.WalkDir(filepath.Join("../../../..", dir), func(_ string, _ fs.DirEntry, err error) error { return err })
		if err != nil {
			t.Fatal(err)
		}
	}
}

// A process is a command that has been started.
type process struct {
	*exec.Cmd
	stdout, stderr bytes.Buffer
}

func (c cluster) start(name string, args ...string) *process {
	c.Helper()
	// The limit only turns a hang into a failure.
	ctx, cancel := context.WithTimeout(c.Context(), 2*time.Minute)
	c.Cleanup(cancel)
	p := &process{Cmd: exec.CommandContext(ctx, name, args...)}
	p.Dir, p.Stdout, p.Stderr, p.WaitDelay = c.dir, &p.stdout, &p.stderr, 10*time.Second
	p.Cancel = func() error { return p.Process.Signal(syscall.SIGTERM) }
	c.check(p.Start())
	return p
}

// launch starts a binary on some ranks, each of which leaves its process id in a file.
func (c cluster) launch(ranks int, binary, commandLine string) *process {
	c.Helper()
	require(c.T, "mpirun."+c.name)
	args := append([]string{"-n", strconv.Itoa(ranks), "sh", "-c", `echo $$ >pid.$` + c.rankVariable + `; exec "$@"`, "sh", binary}, strings.Fields(commandLine)...)
	return c.start("mpirun."+c.name, append(c.launchFlags, args...)...)
}

func (c cluster) expectExit(p *process, code int) *process {
	c.Helper()
	if _ = p.Wait(); p.ProcessState.ExitCode() != code {
		c.Fatalf("%v: exit code %d, want %d\n%s%s", p.Args, p.ProcessState.ExitCode(), code, &p.stdout, &p.stderr)
	}
	return p
}

// A summary is the part of --json that must not depend on the ranks.
type summary struct {
	Generation, Population, Period int64
	SettledAt                      int64 `json:"settled_at"`
	Digest, Status                 string
}

// summaryOf fails if more than one rank has printed.
func (c cluster) summaryOf(p *process) (s summary) {
	c.Helper()
	c.check(json.Unmarshal(p.stdout.Bytes(), &s))
	return s
}

// run runs a command to its end on some ranks, or with 0 on the plain build.
func (c cluster) run(ranks int, commandLine string) *process {
	c.Helper()
	if ranks == 0 {
		return c.expectExit(c.start(c.plain, strings.Fields(commandLine)...), 0)
	}
	return c.expectExit(c.launch(ranks, c.linked, commandLine), 0)
}

func (c cluster) summary(ranks int, commandLine string) summary {
	c.Helper()
	return c.summaryOf(c.run(ranks, commandLine+" --json"))
}

func (c cluster) expectSummary(got, want summary) {
	c.Helper()
	if got != want || got.Digest == "" {
		c.Errorf("got %+v, want %+v", got, want)
	}
}

func (c cluster) read(name string) string {
	c.Helper()
	data, err := os.ReadFile(filepath.Join(c.dir, name))
	c.check(err)
	return string(data)
}

func (c cluster) expectSameFiles(got, want string) {
	c.Helper()
	if c.read(got) != c.read(want) {
		c.Errorf("%s differs from %s", got, want)
	}
}

func (c cluster) awaitFile(pattern string) {
	c.Helper()
	for began := time.Now(); time.Since(began) < time.Minute; time.Sleep(time.Millisecond) {
		if matches, _ := filepath.Glob(filepath.Join(c.dir, pattern)); len(matches) > 0 {
			return
		}
	}
	c.Fatalf("no %s appeared", pattern)
}

func (c cluster) signalRank(rank int, signal syscall.Signal) {
	c.Helper()
	pid, err := strconv.Atoi(strings.TrimSpace(c.read("pid." + strconv.Itoa(rank))))
	c.check(err)
	c.check(syscall.Kill(pid, signal))
}

func (c cluster) check(err error) {
	c.Helper()
	if err != nil {
		c.Fatal(err)
	}
}
