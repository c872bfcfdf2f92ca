package main

import (
	"bufio"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/creack/pty"
	"golang.org/x/sys/unix"
)

const (
	windowTaken    = "\x1b[?1049h\x1b[?25l\x1b[?7l"
	windowRestored = "\x1b[?7h\x1b[?25h\x1b[?1049l"
)

// A window is a pseudo-terminal of 60x12 with a program in it.
type window struct {
	t       *testing.T
	program *exec.Cmd
	master  *os.File
	modes   unix.Termios
	output  chan string
	unread  string
}

// openWindow runs a shell's command line in a folder with glider.rle.
func openWindow(t *testing.T, line string) *window {
	t.Parallel()
	master, slave, err := pty.Open()
	if err != nil {
		t.Fatal(err)
	}
	w := &window{t: t, program: exec.Command("sh", "-c", line), master: master, output: make(chan string, 4096)}
	w.modes = w.presentModes()
	w.resize(60, 12)
	w.program.Dir = t.TempDir()
	w.program.Env = append(os.Environ(), "TERM=xterm", "PS1=ready>", "ENV=", "GORACE=atexit_sleep_ms=0")
	w.program.Stdin, w.program.Stdout, w.program.Stderr = slave, slave, slave
	w.program.SysProcAttr = &syscall.SysProcAttr{Setsid: true, Setctty: true}
	w.check(os.WriteFile(filepath.Join(w.program.Dir, "glider.rle"), []byte("bo$2bo$3o!"), 0o666))
	w.check(w.program.Start())
	t.Cleanup(func() {
		w.program.Process.Kill()
		w.program.Wait()
		slave.Close()
		master.Close()
	})
	go func() {
		buffer := make([]byte, 1<<16)
		for n, err := master.Read(buffer); err == nil; n, err = master.Read(buffer) {
			w.output <- string(buffer[:n])
		}
	}()
	return w
}

func (w *window) check(err error) {
	w.t.Helper()
	if err != nil {
		w.t.Fatal(err)
	}
}

func (w *window) presentModes() unix.Termios {
	modes, err := unix.IoctlGetTermios(int(w.master.Fd()), unix.TCGETS)
	w.check(err)
	return *modes
}

func (w *window) resize(columns, lines uint16) {
	w.check(pty.Setsize(w.master, &pty.Winsize{Cols: columns, Rows: lines}))
}

func (w *window) press(keys string) {
	_, err := w.master.WriteString(keys)
	w.check(err)
}

// await reads until a text appears, and returns what came before it.
func (w *window) await(text string) string {
	w.t.Helper()
	hung := time.After(time.Minute)
	for {
		if before, after, found := strings.Cut(w.unread, text); found {
			w.unread = after
			return before
		}
		select {
		case more := <-w.output:
			w.unread += more
		case <-hung:
			w.t.Fatalf("no %q in %.2000q", text, w.unread)
		}
	}
}

func (w *window) checkModes() {
	w.t.Helper()
	if got := w.presentModes(); got != w.modes {
		w.t.Errorf("the terminal's modes are %+v, and were %+v", got, w.modes)
	}
}

func (w *window) awaitCleanEnd() {
	w.t.Helper()
	w.await(windowRestored)
	w.check(w.program.Wait())
	w.checkModes()
}

func TestWatchRestoresTheTerminal(t *testing.T) {
	endings := map[string]func(*window){}
	for name, key := range map[string]string{"q": "q", "Ctrl-C": "\x03", "Ctrl-Z without a shell": "\x1aq"} {
		endings[name] = func(w *window) { w.press(key) }
	}
	for _, signal := range []syscall.Signal{unix.SIGINT, unix.SIGTERM, unix.SIGHUP, unix.SIGQUIT} {
		endings[signal.String()] = func(w *window) { w.check(w.program.Process.Signal(signal)) }
	}
	for name, end := range endings {
		t.Run(name, func(t *testing.T) {
			w := openWindow(t, "exec lifebatch watch --soup 0.5 --engine dense --every 1e15 --fps 1000")
			w.await(windowTaken)
			w.await("generation 0")
			end(w)
			w.awaitCleanEnd()
		})
	}
}

func TestWatchTakesKeysWhileThePatternIsPiped(t *testing.T) {
	w := openWindow(t, "cat glider.rle | lifebatch watch - --paused")
	if frame := w.await("generation 0  population 5  paused"); strings.Count(frame, "*") != 5 {
		t.Errorf("the first frame is %q", frame)
	}
	w.press("n")
	if update := w.await("generation 1 "); strings.Count(update, ";1H") != 5 || strings.ContainsAny(update, "JK") {
		t.Errorf("want 4 rows and the status line overwritten, and nothing erased; got %q", update)
	}
	w.resize(100, 30)
	w.await("\x1b[30;1H")
	w.await("plane  B3/S23")
	w.press("q")
	w.awaitCleanEnd()
}

func TestWatchLeavesItsLastFrame(t *testing.T) {
	w := openWindow(t, "lifebatch watch glider.rle --to 3 --fps 1000")
	w.awaitCleanEnd()
	if left := w.await("generation 3  population 5\r\n"); strings.Count(left, "*") != 5 {
		t.Errorf("it left %q", left)
	}
}

func TestWatchAsAJob(t *testing.T) {
	w := openWindow(t, "exec sh -i")
	w.await("ready>")
	w.press("lifebatch watch glider.rle --paused | cat >/dev/null --help; lifebatch watch glider.rle --paused\n")
	w.await("generation 0 ")
	w.press("\x1a")
	w.await(windowRestored)
	w.await("ready>")
	w.press("fg\n")
	w.await(windowTaken)
	w.await("generation 0 ")
	w.press("n")
	w.await("generation 1 ")
	w.press("q")
	w.await(windowRestored)
	w.await("ready>")

	// In the background it draws, and leaves the keyboard alone.
	w.press("lifebatch watch glider.rle --to 2 --fps 1000 & wait $!; exit\n")
	w.await("generation 2 ")
	w.awaitCleanEnd()
}

func TestRenderWritesNoPictureToATerminal(t *testing.T) {
	w := openWindow(t, "lifebatch render glider.rle -o -; echo code $?")
	w.await("standard output is a terminal")
	w.await("code 2")
}

func TestWatchEndsQuietlyInAPipe(t *testing.T) {
	for name, end := range map[string]func(*os.Process, io.Closer) error{
		"closed":  func(_ *os.Process, pipe io.Closer) error { return pipe.Close() },
		"stalled": func(watch *os.Process, _ io.Closer) error { return watch.Signal(unix.SIGTERM) },
	} {
		t.Run(name, func(t *testing.T) {
			// One frame is more than a pipe holds.
			watch := exec.CommandContext(t.Context(), "lifebatch", "watch", "--soup", "0.5", "--size", "1024")
			var complaints strings.Builder
			watch.Stderr = &complaints
			pipe, err := watch.StdoutPipe()
			if err != nil || watch.Start() != nil {
				t.Fatal("cannot start watch")
			}
			if line, _ := bufio.NewReader(pipe).ReadString('\n'); !strings.HasPrefix(line, "generation 0") {
				t.Errorf("the first line is %q", line)
			}
			if err := end(watch.Process, pipe); err != nil {
				t.Fatal(err)
			}
			if err := watch.Wait(); err != nil || complaints.Len() > 0 {
				t.Errorf("%v: %s", err, &complaints)
			}
		})
	}
}
