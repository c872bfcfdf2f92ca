package watch

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"image"
	"io"
	"os"
	"slices"
	"time"

	"golang.org/x/term"
)

const (
	// The alternate screen, without a cursor and without wrapping of lines.
	enterScreen = "\x1b[?1049h\x1b[?25l\x1b[?7l"
	leaveScreen = "\x1b[m\x1b[?7h\x1b[?25h\x1b[?1049l"
	// A terminal that knows these shows all that is between them at once.
	beginUpdate, endUpdate = "\x1b[?2026h", "\x1b[?2026l"

	moveToLine             = "\x1b[%d;1H"
	reverseVideo, ordinary = "\x1b[7m", "\x1b[m"
)

// standardWindow stands in for a window of unknown size.
var standardWindow = image.Pt(80, 24)

// asTerminal returns the file behind out, if an animation can be drawn on it.
func asTerminal(out io.Writer) (*os.File, bool) {
	file, ok := out.(*os.File)
	return file, ok && term.IsTerminal(int(file.Fd())) && os.Getenv("TERM") != "dumb"
}

func windowSize(out *os.File) image.Point {
	columns, lines, err := term.GetSize(int(out.Fd()))
	if err != nil || columns < 1 || lines < 1 {
		return standardWindow
	}
	return image.Pt(columns, lines)
}

// A terminal is the console of a real window.
type terminal struct {
	out      *os.File
	keyboard *os.File // nil if there is none
	events   chan command
	closed   chan struct{}

	cooked  *term.State // the keyboard's modes as they were found
	raw     bool        // whether they have been changed since the last reset
	entered bool
	shown   page
	undo    []func()
}

// openTerminal takes over the window. The caller must close it.
func openTerminal(out *os.File) (*terminal, error) {
	t := &terminal{out: out, keyboard: os.Stdin, events: make(chan command, 256), closed: make(chan struct{})}
	if !term.IsTerminal(int(os.Stdin.Fd())) {
		// Standard input may have brought the pattern. If there is no other way
		// to the keys, signals still end the animation.
		t.keyboard, _ = os.OpenFile(keyboardDevice, os.O_RDWR, 0)
		// On Windows, closing waits for the read that is under way.
		t.undo = append(t.undo, func() { go t.keyboard.Close() })
	}
	t.undo = append(t.undo, t.attach())
	if err := t.enter(); err != nil {
		t.close()
		return nil, err
	}
	if t.keyboard != nil {
		go t.readKeys()
	}
	return t, nil
}

func (t *terminal) close() {
	t.leave()
	close(t.closed)
	for _, undo := range t.undo {
		undo()
	}
}

func (t *terminal) enter() error {
	t.entered = true
	t.reset()
	_, err := io.WriteString(t.out, enterScreen)
	return err
}

// leave ignores errors, since they mean that the terminal has gone.
func (t *terminal) leave() {
	if !t.entered {
		return
	}
	t.entered = false
	io.WriteString(t.out, leaveScreen)
	if t.cooked != nil && !t.inBackground() {
		term.Restore(int(t.keyboard.Fd()), t.cooked)
	}
}

// reset forgets the keyboard's modes too, since a shell changes them while the
// process is stopped.
func (t *terminal) reset() { t.shown, t.raw = nil, false }

// takeKeyboard has keys arrive at once and unechoed. A job in the background,
// as under timeout(1) in a script, would be stopped for trying, so it goes without.
func (t *terminal) takeKeyboard() error {
	if t.raw || t.keyboard == nil || t.inBackground() {
		return nil
	}
	found, err := term.MakeRaw(int(t.keyboard.Fd()))
	if err != nil {
		return fmt.Errorf("cannot read keys from the terminal: %w", err)
	}
	t.raw, t.cooked = true, cmp.Or(t.cooked, found)
	return nil
}

func (t *terminal) size() image.Point { return windowSize(t.out) }

func (t *terminal) commands() <-chan command { return t.events }

// show writes over the lines that have changed, in one call. Since nothing is
// ever erased first, nothing flickers.
func (t *terminal) show(p page) error {
	if err := t.takeKeyboard(); err != nil {
		return err
	}
	update := bytes.NewBufferString(beginUpdate)
	for y, line := range p {
		if len(t.shown) == len(p) && slices.Equal(line, t.shown[y]) {
			continue
		}
		fmt.Fprintf(update, moveToLine, y+1)
		if y == len(p)-1 {
			update.WriteString(reverseVideo + string(line) + ordinary)
		} else {
			update.WriteString(string(line))
		}
	}
	update.WriteString(endUpdate)
	t.shown = p
	_, err := update.WriteTo(t.out)
	return err
}

const pollInterval = 100 * time.Millisecond

func (t *terminal) readKeys() {
	var keys keyDecoder
	buffer := make([]byte, 256)
	for {
		n, err := t.keyboard.Read(buffer)
		for _, b := range buffer[:n] {
			if asked := keys.decode(b); asked != nothing {
				t.send(asked)
			}
		}
		if errors.Is(err, io.EOF) {
			t.send(quit) // The terminal has hung up.
			return
		}
		if err != nil {
			time.Sleep(pollInterval) // Reading fails while the job is in the background.
		}
		select {
		case <-t.closed:
			return
		default:
		}
	}
}

func (t *terminal) send(asked command) {
	select {
	case t.events <- asked:
	case <-t.closed:
	}
}
