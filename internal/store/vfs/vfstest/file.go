package vfstest

import (
	"bytes"
	"io/fs"
	"time"

	"github.com/lifebatch/lifebatch/internal/store/vfs"
)

type file struct {
	fsys   *FS
	path   string
	node   *node
	offset int64
	locked bool // exclusively
}

func (f *file) do(call string, body func()) error {
	return f.fsys.do(call, f.path, func(string) error {
		body()
		return nil
	})
}

func (f *file) Read(p []byte) (int, error) {
	n, err := f.ReadAt(p, f.offset)
	f.offset += int64(n)
	return n, err
}

func (f *file) Write(p []byte) (int, error) {
	n, err := f.WriteAt(p, f.offset)
	f.offset += int64(n)
	return n, err
}

func (f *file) ReadAt(p []byte, offset int64) (n int, err error) {
	err = f.fsys.do("read", f.path, func(string) (err error) {
		n, err = bytes.NewReader(f.node.data).ReadAt(p, offset)
		return err
	})
	return n, err
}

func (f *file) WriteAt(p []byte, offset int64) (int, error) {
	err := f.do("write", func() {})
	if err != nil {
		p = p[:len(p)/2]
	}
	f.fsys.mu.Lock()
	defer f.fsys.mu.Unlock()
	f.node.resize(max(len(f.node.data), int(offset)+len(p)))
	return copy(f.node.data[offset:], p), err
}

func (n *node) resize(size int) {
	n.data = append(n.data, make([]byte, max(0, size-len(n.data)))...)[:size]
}

func (f *file) Truncate(size int64) error {
	return f.do("truncate", func() {
		f.node.resize(int(size))
		f.node.intact = min(f.node.intact, int(size))
	})
}

func (f *file) Sync() error {
	return f.do("sync", func() { f.node.synced, f.node.intact = bytes.Clone(f.node.data), len(f.node.data) })
}

func (f *file) Chmod(fs.FileMode) error { return f.do("chmod", func() {}) }

// Close ends the lock even if it fails, as the system's does.
func (f *file) Close() error {
	f.fsys.mu.Lock()
	if f.locked {
		f.locked, f.node.locked = false, false
	}
	f.fsys.mu.Unlock()
	return f.do("close", func() {})
}

// TryLock only tests for a shared lock, and does not hold it.
func (f *file) TryLock(mode vfs.LockMode) error {
	return f.fsys.do("lock", f.path, func(string) error {
		if f.node.locked {
			return vfs.ErrLocked
		}
		f.locked, f.node.locked = mode == vfs.Exclusive, mode == vfs.Exclusive
		return nil
	})
}

func (f *file) Stat() (info fs.FileInfo, err error) {
	err = f.do("stat", func() { info = infoOf(f.node) })
	return info, err
}

// fileInfo has only the methods that the program calls.
type fileInfo struct {
	fs.FileInfo
	size int64
	mode fs.FileMode
}

func infoOf(n *node) fs.FileInfo {
	if n.isDir {
		return fileInfo{mode: fs.ModeDir | 0o755}
	}
	return fileInfo{size: int64(len(n.data)), mode: 0o644}
}

func (i fileInfo) Size() int64        { return i.size }
func (i fileInfo) Mode() fs.FileMode  { return i.mode }
func (i fileInfo) ModTime() time.Time { return time.Time{} }
func (i fileInfo) IsDir() bool        { return i.mode.IsDir() }
