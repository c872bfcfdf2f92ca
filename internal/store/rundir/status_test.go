package rundir

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"sync"
	"syscall"
	"testing"
	"testing/synctest"
	"time"

	"github.com/lifebatch/lifebatch/internal/comm"
	"github.com/lifebatch/lifebatch/internal/store/vfs"
	"github.com/lifebatch/lifebatch/internal/store/vfs/vfstest"
)

const requestPath = dir + "/" + requestName

// askOnce starts a run, asks it for a snapshot, which it says is of generation 7, and ends it.
func askOnce(ctx context.Context, fsys vfs.FS) (notes []string, err error) {
	folder, err := Open(fsys, dir, comm.Solo{}, func(format string, args ...any) { notes = append(notes, fmt.Sprintf(format, args...)) })
	if err != nil {
		return nil, err
	}
	heartbeat := NewHeartbeat()
	var answering sync.WaitGroup
	heartbeat.OnRequest(func() { answering.Go(func() { heartbeat.Answer(heartbeat.Request(), 7, nil) }) })
	folder.Publish(heartbeat)
	time.Sleep(pollInterval / 2) // so that the run and its observer take turns
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	s, err := AskForSnapshot(ctx, fsys, dir, func(Status) {})
	folder.Close()
	if answering.Wait(); err == nil && s.Generation != 7 {
		err = errWrongAnswer
	}
	return notes, err
}

var errWrongAnswer = errors.New("the answer is not the run's")

func TestFaultAtEveryCallLeavesAFolderThatCanBeAsked(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var mu sync.Mutex // the run and its observer both make calls
		left, calls := map[string]*vfstest.FS{}, 0
		sound := vfstest.New()
		sound.Put(dir+"/notes.txt", "")
		fsys := sound.Crash(vfstest.Kill)
		fsys.Before = func(call, _ string) error {
			mu.Lock()
			defer mu.Unlock()
			if calls++; call == "read" || call == "stat" {
				return nil // a crash at the next call is the same
			}
			for _, kind := range vfstest.Crashes {
				state := fsys.Crash(kind)
				left[fmt.Sprintf("%q", state.Files())] = state
			}
			return nil
		}
		if _, err := askOnce(t.Context(), fsys); err != nil {
			t.Fatal(err)
		}
		for at := range calls {
			fsys, n := sound.Crash(vfstest.Kill), -1
			fsys.Before = func(string, string) error {
				mu.Lock()
				defer mu.Unlock()
				if n++; n == at {
					return syscall.EIO
				}
				return nil
			}
			if _, err := askOnce(t.Context(), fsys); errors.Is(err, errWrongAnswer) || errors.Is(err, context.DeadlineExceeded) {
				t.Errorf("an error at call %d: %v", at, err)
			}
			left[fmt.Sprintf("%q", fsys.Files())] = fsys.Crash(vfstest.Kill)
		}
		for files, fsys := range left {
			if _, err := Observe(t.Context(), fsys, dir); err == nil {
				t.Errorf("%s passes for a live run", files)
			}
			if notes, err := askOnce(t.Context(), fsys); err != nil || len(notes) > 0 || len(fsys.Files()) != 1 {
				t.Errorf("after %s: %v, with the notes %q and the files %q", files, err, notes, fsys.Files())
			}
		}
	})
}

func TestADamagedRequestIsNeverMisread(t *testing.T) {
	fsys, sent := vfstest.New(), request{Session: 12345, Number: 6}
	if err := errors.Join(fsys.Mkdir(dir), writeMessage(fsys, requestPath, sent)); err != nil {
		t.Fatal(err)
	}
	whole := fsys.Files()[requestPath]
	for i := range len(whole) {
		for _, damaged := range []string{whole[:i], whole[:i] + string(whole[i]^1) + whole[i+1:]} {
			fsys.Put(requestPath, damaged)
			if got, err := readMessage[request](fsys, requestPath); err == nil && got != sent {
				t.Fatalf("%q is read as %+v", damaged, got)
			}
		}
	}
}

// FuzzMessages gives the readers any text, with and without a right checksum.
func FuzzMessages(f *testing.F) {
	f.Add(`{"session":1,"number":2}`)
	f.Add(`{"session":1,"beat":2,"host":"a","pid":3,"activity":"saving","generation":4,"rate":0.5,"asked":1,"answer":{"number":1,"error":"full"}}`)
	f.Fuzz(func(t *testing.T, text string) {
		for _, content := range []string{text, fmt.Sprintf("%s%s %s\n", messagePrefix, checksumOf([]byte(text)), text)} {
			checkMessage[Status](t, content)
			checkMessage[request](t, content)
		}
	})
}

// checkMessage checks that a message can replace any that is read, and that others' files stay.
func checkMessage[M message](t *testing.T, content string) {
	fsys := vfstest.New()
	fsys.Put(statusPath, content)
	m, readErr := readMessage[M](fsys, statusPath)
	writeErr := writeMessage(fsys, statusPath, m)
	switch again, err := readMessage[M](fsys, statusPath); {
	case errors.Is(readErr, errNotOwn):
		if writeErr == nil || fsys.Files()[statusPath] != content {
			t.Errorf("%q was overwritten", content)
		}
	case len(fsys.Files()[statusPath]) > longestMessage:
	case writeErr != nil || err != nil || !reflect.DeepEqual(again, m):
		t.Errorf("%+v is read back as %+v, %v", m, again, errors.Join(writeErr, err))
	}
}
