package unblock

import (
	"bytes"
	"context"
	"errors"
	"io"
	"testing"
	"testing/synctest"
	"time"
)

// The bubbles' clock is not the wall's, so these tests take no time.

func TestWriteWaitsUntilTheStopAndThenGivesUp(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := context.WithTimeout(t.Context(), time.Hour)
		defer cancel()
		reader, pipe := io.Pipe()
		defer reader.Close()
		w, began := NewWriter(ctx, pipe), time.Now()
		if _, err := io.WriteString(w, "unread"); err != nil || time.Since(began) != time.Hour {
			t.Errorf("Write returned %v after %v", err, time.Since(began))
		}
		if err := w.Close(); !errors.Is(err, errStalled) || time.Since(began) > time.Hour+patience {
			t.Errorf("Close returned %v after %v", err, time.Since(began))
		}
	})
}

func TestSlowReaderGetsEverythingAfterTheStop(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := context.WithCancel(t.Context())
		cancel()
		var got slowBuffer
		want := bytes.Repeat([]byte("0123456"), queueSize*chunkSize)
		w := NewWriter(ctx, &got)
		_, err := w.Write(want)
		if err = errors.Join(err, w.Close()); err != nil || !bytes.Equal(got.Bytes(), want) {
			t.Errorf("%d of %d bytes arrived: %v", got.Len(), len(want), err)
		}
	})
}

type slowBuffer struct{ bytes.Buffer }

func (b *slowBuffer) Write(p []byte) (int, error) {
	time.Sleep(patience / 2)
	return b.Buffer.Write(p)
}

func TestFailureToOpenIsReported(t *testing.T) {
	w := Open(t.Context(), func() (io.WriteCloser, error) { return nil, io.ErrClosedPipe })
	if _, err := io.WriteString(w, "lost"); err != io.ErrClosedPipe || w.Close() != err {
		t.Errorf("got %v", err)
	}
}
