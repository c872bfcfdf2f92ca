package chart

import (
	"bufio"
	"container/heap"
	"encoding/binary"
	"fmt"
	"io"
	"iter"
	"os"
	"slices"

	"github.com/lifebatch/lifebatch/internal/store/vfs"
)

// A record is a row reduced to numbers. Records sort by their first field, then
// their second, and so on.
type record [8]uint64

func compareRecords(a, b record) int { return slices.Compare(a[:], b[:]) }

// runLength is how many records are sorted in memory at once: 16 MiB.
var runLength = 1 << 18

// A sorter is an external merge sort, since a CSV may be larger than memory and
// its rows in any order. Sorted runs go to a temporary file. The zero sorter is
// empty, and must be closed after use.
type sorter struct {
	pending []record
	file    *os.File
	ends    []int64 // the offset after each run in the file
	err     error   // the first failure of the file
}

func (s *sorter) add(r record) {
	if s.pending = append(s.pending, r); len(s.pending) == runLength {
		s.spill()
	}
}

// spill moves the pending records to the file, as a run.
func (s *sorter) spill() {
	run := s.pending
	if s.pending = s.pending[:0]; s.err != nil {
		return
	}
	if s.file == nil {
		if s.file, s.err = os.CreateTemp("", "lifebatch-plot-"); s.err != nil {
			return
		}
		// Where an open file can lose its name, not even a crash leaves it behind.
		_ = os.Remove(s.file.Name())
	}
	slices.SortFunc(run, compareRecords)
	w := bufio.NewWriterSize(s.file, 64<<10)
	for _, r := range run {
		encoded := w.AvailableBuffer()
		for _, field := range r {
			encoded = binary.AppendUvarint(encoded, field)
		}
		w.Write(encoded) // Flush reports a failure
	}
	if s.err = w.Flush(); s.err == nil {
		var end int64
		end, s.err = s.file.Seek(0, io.SeekCurrent)
		s.ends = append(s.ends, end)
	}
}

// sorted yields the records in order. They are all there only if close succeeds.
func (s *sorter) sorted() iter.Seq[record] {
	if s.file == nil && s.err == nil {
		slices.SortFunc(s.pending, compareRecords)
		return slices.Values(s.pending)
	}
	s.spill()
	s.pending = nil
	return s.merge
}

func (s *sorter) merge(yield func(record) bool) {
	var runs runHeap
	var start int64
	for _, end := range s.ends {
		if r := (&run{rest: bufio.NewReader(io.NewSectionReader(s.file, start, end-start))}); s.advance(r) {
			heap.Push(&runs, r)
		}
		start = end
	}
	for len(runs) > 0 && s.err == nil && yield(runs[0].least) {
		if s.advance(runs[0]) {
			heap.Fix(&runs, 0)
		} else {
			heap.Pop(&runs)
		}
	}
}

// advance reads a run's next record, and reports whether there was one.
func (s *sorter) advance(r *run) bool {
	for i := range r.least {
		var err error
		if r.least[i], err = binary.ReadUvarint(r.rest); err != nil {
			if err != io.EOF || i > 0 {
				s.err = err
			}
			return false
		}
	}
	return true
}

// close empties the sorter, and reports whether any record was lost.
func (s *sorter) close() error {
	if s.file != nil {
		s.file.Close()
		_ = os.Remove(s.file.Name())
	}
	err := s.err
	*s = sorter{pending: s.pending[:0]}
	if err != nil {
		return fmt.Errorf("cannot sort so many rows in %s: %w; set TMPDIR to another folder", os.TempDir(), vfs.Cause(err))
	}
	return nil
}

// A run is what is left of some sorted records in the file.
type run struct {
	least record
	rest  *bufio.Reader
}

// A runHeap implements [heap.Interface].
type runHeap []*run

func (h runHeap) Len() int           { return len(h) }
func (h runHeap) Less(i, j int) bool { return compareRecords(h[i].least, h[j].least) < 0 }
func (h runHeap) Swap(i, j int)      { h[i], h[j] = h[j], h[i] }
func (h *runHeap) Push(r any)        { *h = append(*h, r.(*run)) }

func (h *runHeap) Pop() any {
	last := (*h)[len(*h)-1]
	*h = (*h)[:len(*h)-1]
	return last
}
