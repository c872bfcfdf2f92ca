package snapfile

import (
	"io"

	"github.com/lifebatch/lifebatch/internal/base/integer"
	"github.com/lifebatch/lifebatch/internal/comm"
)

// pageSize is a multiple of the memory page of every machine in a cluster.
const pageSize = 64 << 10

// writePart writes this rank's part of a shared file. The part starts at
// offset, where that of the rank before ends. It is collective, but an error is
// only this rank's.
//
// No two ranks may write to one page: an NFS client can widen a write to the
// whole page, and so put zeros over another client's bytes. File locks would
// prevent that, but many cluster file systems have none. So a page is written by
// the rank that has its first byte, to which the others send theirs:
//
//	pages     |       |       |       |       |
//	parts     0000000000011122222222222233333
//	writers   0000000000000000222222222222222
func writePart(file io.WriterAt, ranks comm.Comm, offset int64, write func(io.Writer) error) error {
	w := &partWriter{file: file, end: offset, firstPage: roundUpToPage(offset)}
	err := write(w)

	// Ranks send in groups, so that memory does not grow with their number.
	const groupSize = 64
	var tail []byte
	for first := 0; first < ranks.Size(); first += groupSize {
		var message []byte
		if first <= ranks.Rank() && ranks.Rank() < first+groupSize {
			message = append(le.AppendUint64(nil, uint64(offset)), w.head...)
		}
		for _, message := range ranks.Gather(message)[ranks.Rank()+1:] {
			if len(message) > 0 && w.ownsPageAt(int64(le.Uint64(message))) {
				tail = append(tail, message[8:]...)
			}
		}
	}
	if err == nil && len(tail) > 0 {
		_, err = file.WriteAt(tail, w.end)
	}
	return err
}

// A partWriter writes to the pages that start within a part.
type partWriter struct {
	file      io.WriterAt
	firstPage int64  // the offset of the first such page
	head      []byte // the bytes before it, for an earlier rank to write
	end       int64  // the offset of the next byte
}

func (w *partWriter) Write(p []byte) (int, error) {
	n := int(min(max(w.firstPage-w.end, 0), int64(len(p))))
	w.head = append(w.head, p[:n]...)
	var err error
	if n < len(p) {
		var written int
		written, err = w.file.WriteAt(p[n:], w.end+int64(n))
		n += written
	}
	w.end += int64(n)
	return n, err
}

func (w *partWriter) ownsPageAt(offset int64) bool {
	return w.firstPage <= offset && offset < roundUpToPage(w.end)
}

func roundUpToPage(offset int64) int64 { return integer.RoundUp(offset, pageSize) }
