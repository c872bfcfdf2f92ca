package rundir

import (
	"context"
	"math/rand/v2"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/lifebatch/lifebatch/internal/base/progress"
	"github.com/lifebatch/lifebatch/internal/store/vfs"
)

const beatInterval = time.Second

// A Heartbeat is a run's side of [Observe] and [AskForSnapshot]. It beats on a goroutine
// of its own, so nothing that the run does delays it, and it cannot delay or fail the
// run. It writes nothing until it is given to [Folder.Publish].
type Heartbeat struct {
	mu        sync.Mutex
	status    Status
	reached   func() int64 // nil unless the engine is being followed
	pace      *progress.Pace
	interrupt context.CancelFunc // or nil
}

// NewHeartbeat returns that of a run which is starting.
func NewHeartbeat() *Heartbeat { return &Heartbeat{status: Status{Activity: Starting}} }

// Publish keeps the folder's status fresh, and takes its requests, until it is closed.
// It does nothing on other ranks than the first, or if f is nil.
func (f *Folder) Publish(h *Heartbeat) {
	if f == nil || f.ranks.Rank() != 0 {
		return
	}
	host, _ := os.Hostname() // a run can do without
	h.mu.Lock()
	h.status.Session, h.status.Host, h.status.PID, h.status.Machine = rand.Uint64(), host, os.Getpid(), machineID()
	h.mu.Unlock()

	done := make(chan struct{})
	var beating sync.WaitGroup
	beating.Go(func() { h.beatUntil(done, f.fsys, f.dir, f.notef) })
	f.unpublish = func() {
		close(done)
		beating.Wait()
	}
}

func (h *Heartbeat) beatUntil(done <-chan struct{}, fsys vfs.FS, dir string, notef Notef) {
	statusPath, requestPath := filepath.Join(dir, statusName), filepath.Join(dir, requestName)
	defer removeMessage(fsys, statusPath)
	defer removeMessage(fsys, requestPath)
	removeMessage(fsys, statusPath) // a killed run's may be another user's, and so not writable
	for warned := false; ; {
		if err := writeMessage(fsys, statusPath, h.beat()); err != nil && !warned {
			warned = true
			notef("warning: %v; the run goes on, but until that passes info and save cannot see it", vfs.CannotWrite(statusPath, err))
		}
		select {
		case <-done:
			return
		case <-time.After(beatInterval):
		}
		refresh(fsys, dir)
		if r, err := readMessage[request](fsys, requestPath); err == nil {
			removeMessage(fsys, requestPath)
			h.take(r)
		}
	}
}

func (h *Heartbeat) beat() Status {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.status.Beat++
	h.measure()
	return h.status
}

func (h *Heartbeat) measure() {
	if h.reached != nil {
		generation := h.reached()
		h.status.Generation, h.status.Rate = &generation, h.pace.Update(generation, time.Now())
	}
}

func (h *Heartbeat) take(r request) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if r.Session == h.status.Session && r.Number > h.status.Asked {
		if h.status.Asked = r.Number; h.interrupt != nil {
			h.interrupt()
		}
	}
}

// Follow reports an engine's generation and rate, from the given generation on and
// until stop is called. Reached is called from another goroutine.
func (h *Heartbeat) Follow(from int64, reached func() int64) (stop func()) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.reached, h.pace = reached, progress.NewPace(from, time.Now())
	return func() {
		h.mu.Lock()
		defer h.mu.Unlock()
		h.measure()
		h.reached = nil
	}
}

// Begin reports an activity, and returns the one before.
func (h *Heartbeat) Begin(activity Activity) (before Activity) {
	h.mu.Lock()
	defer h.mu.Unlock()
	before, h.status.Activity = h.status.Activity, activity
	return before
}

// OnRequest has interrupt called as soon as a snapshot is wanted, which may be at
// once. It replaces the function given before.
func (h *Heartbeat) OnRequest(interrupt context.CancelFunc) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.interrupt = interrupt; h.status.Asked > h.status.Answer.Number {
		interrupt()
	}
}

// Request returns the number of the request that waits for an answer, or 0.
func (h *Heartbeat) Request() int64 {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.status.Asked > h.status.Answer.Number {
		return h.status.Asked
	}
	return 0
}

// Answer tells how saving a generation went, to whoever made a request.
func (h *Heartbeat) Answer(request, generation int64, err error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if request <= h.status.Answer.Number {
		return
	}
	h.status.Answer = answer{Number: request, Generation: generation}
	if err != nil {
		h.status.Answer.Error = err.Error()
	}
}
