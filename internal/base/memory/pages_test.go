package memory

import (
	"bytes"
	"testing"
)

func TestMovingKeepsTheBytes(t *testing.T) {
	for _, size := range []int{0, 1, 4096, 1<<20 + 3} {
		buffer := bytes.Repeat([]byte{7}, size+1)
		if MoveHere(buffer[1:]); bytes.Count(buffer, []byte{7}) != size+1 {
			t.Errorf("a buffer of %d bytes has changed", size)
		}
	}
	if Nodes() < 1 {
		t.Errorf("%d nodes", Nodes())
	}
}

func TestDiscardingKeepsTheBytesAround(t *testing.T) {
	const margin, size = 100, 1 << 20
	all := bytes.Repeat([]byte{7}, size+2*margin)
	Discard(all[margin:][:size])
	if bytes.Count(all[:margin], []byte{7})+bytes.Count(all[margin+size:], []byte{7}) != 2*margin {
		t.Error("bytes outside the buffer have changed")
	}
}
