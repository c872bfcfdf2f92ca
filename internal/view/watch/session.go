package watch

import (
	"context"
	"fmt"
	"image"
	"math"
	"strings"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/lifebatch/lifebatch/internal/view/raster"
	"github.com/lifebatch/lifebatch/internal/view/scene"
)

// A console is where a session meets its user.
type console interface {
	// size returns the window's columns and lines.
	size() image.Point
	// commands delivers keys and signals.
	commands() <-chan command
	// show replaces what is in the window. The last line is the status line.
	show(page) error
	// reset makes ready for a window that was resized or written over.
	reset()
	// suspend gives the terminal back to the shell until the job is resumed.
	suspend(ctx context.Context, wholeJob bool) error
}

// A session is an animation that answers to keys.
type session struct {
	console console
	scene   scene.Scene
	camera  *camera
	pace    pace
	last    int64 // the generation at which it ends

	paused, showingKeys bool
	target              int64     // the generation that is being stepped to, or has been reached
	stepped             time.Time // when the last step was due
	shown               page
}

func newSession(c console, s scene.Scene, options Options) *session {
	return &session{
		console: c, scene: s, camera: newCamera(s, options), pace: options.pace(),
		last: options.To, paused: options.Paused, target: s.Generation(), stepped: time.Now(),
	}
}

// play goes on until the key to quit or the end of ctx, or until it has
// finished by showing the last generation.
func (s *session) play(ctx context.Context) (finished bool, err error) {
	for ctx.Err() == nil {
		if err := s.show(); err != nil {
			return false, err
		}
		if s.scene.Generation() == s.last && !s.paused {
			return true, nil
		}
		asked, err := s.advance(ctx)
		// A held key can outrun the frames, so take all that are waiting.
		for ; err == nil && asked != nothing; asked = s.waiting() {
			if asked == quit {
				return false, nil
			}
			err = s.handle(ctx, asked)
		}
		if err != nil {
			return false, err
		}
	}
	return false, nil
}

// advance waits until the next frame is due and steps to it. A command
// interrupts the wait or the stepping, and is returned.
func (s *session) advance(ctx context.Context) (command, error) {
	if s.scene.Generation() == s.target {
		var due <-chan time.Time
		if !s.paused {
			due = time.After(time.Until(s.stepped.Add(s.pace.interval())))
		}
		select {
		case <-ctx.Done():
			return quit, nil
		case asked := <-s.console.commands():
			return asked, nil
		case s.stepped = <-due:
			s.target = s.pace.after(s.target, s.last)
		}
	}

	stepping, interrupt := context.WithCancel(ctx)
	interruption := make(chan command)
	go func() {
		var asked command
		select {
		case asked = <-s.console.commands():
			interrupt()
		case <-stepping.Done():
		}
		interruption <- asked
	}()
	err := s.scene.Run(stepping, s.target)
	if stepping.Err() != nil {
		err = nil
	}
	interrupt()
	return <-interruption, err
}

func (s *session) waiting() command {
	select {
	case asked := <-s.console.commands():
		return asked
	default:
		return nothing
	}
}

var directions = map[command]image.Point{panLeft: {-1, 0}, panRight: {1, 0}, panUp: {0, -1}, panDown: {0, 1}}

func (s *session) handle(ctx context.Context, asked command) error {
	switch asked {
	case suspendJob, suspendProcess:
		return s.console.suspend(ctx, asked == suspendJob)
	case redraw:
		s.console.reset()
	case pause:
		s.paused = !s.paused
		s.target = s.scene.Generation()
	case step:
		if !s.paused {
			s.paused, s.target = true, s.scene.Generation()
		}
		s.target = pace{every: 1}.after(s.target, s.last)
	case faster:
		s.pace.faster()
	case slower:
		s.pace.slower()
		s.target = min(s.target, s.pace.after(s.scene.Generation(), s.last))
	case panLeft, panRight, panUp, panDown:
		s.camera.pan(directions[asked], s.room())
	case zoomIn:
		s.camera.zoomIn()
	case zoomOut:
		s.camera.zoomOut(s.room())
	case fit:
		s.camera.fit()
	case changeStyle:
		s.camera.style = s.camera.style.next()
	case showKeys:
		s.showingKeys = !s.showingKeys
	}
	return nil
}

func (s *session) room() image.Point { return roomIn(s.console.size()) }

// roomIn returns the part of a window that is not the status line.
func roomIn(window image.Point) image.Point { return image.Pt(window.X, max(window.Y-1, 1)) }

func (s *session) show() error {
	window := s.console.size()
	room := roomIn(window)
	s.camera.focus(room)
	view := s.camera.view(room)
	s.shown = newPage(room)
	s.shown.putCentred(s.camera.draw(s.scene, view))
	if s.showingKeys {
		var lines [][]rune
		for line := range strings.SplitSeq(KeyHelp, "\n") {
			lines = append(lines, []rune(fmt.Sprintf("%-34s", line)))
		}
		s.shown.putCentred(lines)
	}
	s.shown = append(s.shown[:window.Y-1], s.statusLine(view, room.X))
	return s.console.show(s.shown)
}

// statusLine has as many facts as fit, in order of importance.
func (s *session) statusLine(view image.Rectangle, width int) []rune {
	const hint = "  ? keys  q quit"
	speed := "paused"
	if !s.paused {
		speed = humanize.Commaf(math.Round(100*s.pace.fps*float64(s.pace.every))/100) + "/s"
	}
	facts := []string{speed}
	if s.camera.scale != raster.OneToOne {
		facts = append(facts, "scale "+s.camera.scale.String())
	}
	if s.camera.panned {
		corner := view.Min.Mod(s.scene.Bounds())
		facts = append(facts, fmt.Sprintf("at %d,%d", corner.X, corner.Y))
	}
	grid, rule := s.scene.Names()
	facts = append(facts, grid, rule)

	generation, population := humanize.Comma(s.scene.Generation()), humanize.BigComma(s.scene.Population().Big())
	text := "generation " + generation + "  population " + population
	if len(text+"  "+speed) > width {
		text = "gen " + generation + "  pop " + population
	}
	for i, fact := range facts {
		if i > 0 && len(text+"  "+fact+hint) > width {
			break
		}
		text += "  " + fact
	}
	line := newPage(image.Pt(width, 1))
	line.put(image.Point{}, []rune(text))
	if len(text+hint) <= width {
		line.put(image.Pt(width-len(hint), 0), []rune(hint))
	}
	return line[0]
}
