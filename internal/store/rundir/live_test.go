package rundir

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"testing/synctest"
	"time"

	"github.com/lifebatch/lifebatch/internal/base/exit"
	"github.com/lifebatch/lifebatch/internal/comm"
	"github.com/lifebatch/lifebatch/internal/store/vfs"
	"github.com/lifebatch/lifebatch/internal/store/vfs/vfstest"
)

// These tests run on the clock of package synctest, so no real time passes.

const (
	dir        = "/run"
	statusPath = dir + "/" + statusName
)

// publish starts a run that does nothing but beat, and returns once it has done so.
func publish(t *testing.T, fsys vfs.FS, notef Notef) (*Folder, *Heartbeat) {
	folder, err := Open(fsys, dir, comm.Solo{}, notef)
	if err != nil {
		t.Fatal(err)
	}
	heartbeat := NewHeartbeat()
	folder.Publish(heartbeat)
	t.Cleanup(folder.Close)
	synctest.Wait()
	return folder, heartbeat
}

// A flakyFS is one host's view of a disk, which it cannot write while broken is set.
type flakyFS struct {
	vfs.FS
	broken *atomic.Bool
}

func (f flakyFS) OpenFile(name string, flag int) (vfs.File, error) {
	if f.broken.Load() && flag != os.O_RDONLY {
		return nil, syscall.EIO
	}
	return f.FS.OpenFile(name, flag)
}

func TestARunIsSeenOnlyWhileItBeats(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		fsys := vfstest.New()
		folder, heartbeat := publish(t, fsys, t.Errorf)
		if s, err := Observe(t.Context(), fsys, dir); err != nil || s.Activity != Starting || s.Generation != nil || s.Host == "" {
			t.Errorf("while starting: %+v, %v", s, err)
		}

		began := time.Now()
		stop := heartbeat.Follow(0, func() int64 { return int64(time.Since(began) / time.Millisecond) })
		time.Sleep(time.Minute)
		if s, err := Observe(t.Context(), fsys, dir); err != nil || *s.Generation < 60_000 || s.Rate < 999 || s.Rate > 1001 {
			t.Errorf("at 1000 generations a second: %+v, %v", s, err)
		}
		stop()
		time.Sleep(time.Hour)
		if _, err := Observe(t.Context(), fsys, dir); err != nil {
			t.Errorf("after an hour without a step: %v", err)
		}

		// Even the process is alive, and the status of this very second.
		copied := vfstest.New()
		for path, content := range fsys.Files() {
			copied.Put(path, content)
		}
		before := copied.Files()
		if _, err := Observe(t.Context(), copied, dir); !errors.Is(err, ErrSilent) {
			t.Errorf("a copy: %v", err)
		}
		if _, err := AskForSnapshot(t.Context(), copied, dir, nil); exit.Code(err) != 2 || !maps.Equal(before, copied.Files()) {
			t.Errorf("asking a copy: %v, and it holds %v", err, copied.Files())
		}

		folder.Close()
		if _, err := Observe(t.Context(), fsys, dir); !errors.Is(err, ErrNotRunning) || len(fsys.Files()) > 0 {
			t.Errorf("after the end: %v, and the folder holds %v", err, fsys.Files())
		}
	})
}

func TestADamagedStatusIsNoSignOfLife(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		fsys := vfstest.New()
		if err := errors.Join(fsys.Mkdir(dir), writeMessage(fsys, statusPath, Status{Beat: 1})); err != nil {
			t.Fatal(err)
		}
		whole := fsys.Files()[statusPath]
		for i := range len(strings.TrimSpace(whole)) {
			for _, damaged := range []string{whole[:i], whole[:i] + string(whole[i]^1) + whole[i+1:]} {
				fsys.Put(statusPath, whole)
				time.AfterFunc(time.Second, func() { fsys.Put(statusPath, damaged) })
				if _, err := Observe(t.Context(), fsys, dir); err == nil {
					t.Fatalf("%q passes for a beat", damaged)
				}
			}
		}
	})
}

func TestASaveThatHoldsUpTheBeatIsWaitedFor(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		fsys := vfstest.New()
		broken := new(atomic.Bool)
		var notes []string
		folder, _ := publish(t, flakyFS{fsys, broken}, func(format string, args ...any) { notes = append(notes, fmt.Sprintf(format, args...)) })
		broken.Store(true)
		var saving sync.WaitGroup
		saving.Go(func() {
			for size := range 100 {
				fsys.Put(dir+"/.gen-0000000000000000007.life.zst.lifebatch-0123abcd.tmp", strings.Repeat("x", size))
				time.Sleep(time.Second)
			}
			broken.Store(false)
		})
		time.Sleep(5 * time.Second)
		if _, err := Observe(t.Context(), fsys, dir); err != nil {
			t.Error(err)
		}
		saving.Wait()
		if folder.Close(); len(notes) != 1 || !strings.Contains(notes[0], "the run goes on") {
			t.Errorf("the notes are %q", notes)
		}
	})
}

func TestOthersFilesAreLeftAlone(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		fsys := vfstest.New()
		fsys.Put(statusPath, "generation,population\n")
		fsys.Put(dir+"/"+requestName, "mine")
		before := fsys.Files()
		folder, _ := publish(t, fsys, t.Logf)
		time.Sleep(time.Minute)
		if folder.Close(); !maps.Equal(before, fsys.Files()) {
			t.Errorf("the folder holds %v", fsys.Files())
		}
	})
}

func TestEveryoneWhoAsksGetsALaterSnapshot(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		fsys := vfstest.New()
		_, heartbeat := publish(t, fsys, t.Errorf)
		began := time.Now()
		now := func() int64 { return int64(time.Since(began)) }
		var askers sync.WaitGroup
		for i := range 40 {
			askers.Go(func() {
				time.Sleep(time.Duration(i*i) * 170 * time.Millisecond)
				asked := now()
				if s, err := AskForSnapshot(t.Context(), fsys, dir, func(Status) {}); err != nil || s.Generation < asked {
					t.Errorf("asked at %d, and got %v, %v", asked, s, err)
				}
			})
		}
		for time.Since(began) < 10*time.Minute {
			time.Sleep(300 * time.Millisecond)
			if request, generation := heartbeat.Request(), now(); request > 0 {
				time.Sleep(3 * patience)
				heartbeat.Answer(request, generation, nil)
			}
		}
		askers.Wait()
	})
}

func TestAskingTellsWhatWentWrong(t *testing.T) {
	for want, event := range map[string]func(*Folder, *Heartbeat, *atomic.Bool){
		"died or was suspended":                 func(_ *Folder, _ *Heartbeat, broken *atomic.Bool) { broken.Store(true) },
		"ended without saving":                  func(f *Folder, _ *Heartbeat, _ *atomic.Bool) { f.Close() },
		"could not save generation 7: no space": func(_ *Folder, h *Heartbeat, _ *atomic.Bool) { h.Answer(h.Request(), 7, syscall.ENOSPC) },
	} {
		synctest.Test(t, func(t *testing.T) {
			fsys := vfstest.New()
			broken := new(atomic.Bool)
			folder, heartbeat := publish(t, flakyFS{fsys, broken}, t.Logf)
			var happening sync.WaitGroup
			happening.Go(func() {
				time.Sleep(time.Minute)
				event(folder, heartbeat, broken)
			})
			_, err := AskForSnapshot(t.Context(), fsys, dir, func(Status) {})
			if happening.Wait(); exit.Code(err) != 1 || !strings.Contains(err.Error(), want) {
				t.Errorf("got %v, want %q", err, want)
			}
		})
	}
}
