// Package vfstest is a file system in memory, which can fail any call and can
// show what a crash at any moment would leave.
package vfstest

import (
	"cmp"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"syscall"

	"github.com/lifebatch/lifebatch/internal/store/vfs"
)

// An FS implements [vfs.FS]. The root and the current folder exist.
type FS struct {
	// Before, if set, precedes every call, and fails it by returning an error.
	// A write that fails is short: half of its bytes arrive. Before may use
	// [FS.Crash] and [FS.Files].
	Before func(call, path string) error

	mu      sync.Mutex
	names   map[string]*node
	durable map[string]*node
	changes []change // of names, not yet synced, in order
	locked  map[string]bool
}

type node struct {
	isDir        bool
	data, synced []byte
	intact       int // the synced bytes that no truncation has reached; a crash leaves them old or new
	locked       bool
}

// A change gives a node a name, takes a name away, or both at once.
type change struct {
	from, to string
	node     *node
}

func (c change) apply(names map[string]*node) {
	delete(names, c.from)
	if c.to != "" {
		names[c.to] = c.node
	}
}

// New returns an empty file system.
func New() *FS {
	names := map[string]*node{".": {isDir: true}, string(filepath.Separator): {isDir: true}}
	return &FS{names: names, durable: maps.Clone(names), locked: map[string]bool{}}
}

// Files returns the content of every file, by path.
func (m *FS) Files() map[string]string {
	m.mu.Lock()
	defer m.mu.Unlock()
	files := map[string]string{}
	for path, n := range m.names {
		if !n.isDir {
			files[path] = string(n.data)
		}
	}
	return files
}

// Put makes a durable file, and its folders.
func (m *FS) Put(path, content string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	n := &node{data: []byte(content), synced: []byte(content), intact: len(content)}
	for path = filepath.Clean(path); !n.isDir || m.names[path] == nil; path, n = filepath.Dir(path), (&node{isDir: true}) {
		m.names[path], m.durable[path] = n, n
	}
}

// do makes one call, under the lock.
func (m *FS) do(call, path string, body func(path string) error) (err error) {
	if m.Before != nil {
		err = m.Before(call, path)
	}
	if err == nil {
		m.mu.Lock()
		defer m.mu.Unlock()
		err = body(filepath.Clean(path))
	}
	if err != nil && err != vfs.ErrLocked && err != io.EOF {
		return &fs.PathError{Op: call, Path: path, Err: err}
	}
	return err
}

func (m *FS) change(c change) {
	c.apply(m.names)
	m.changes = append(m.changes, c)
}

func (m *FS) create(path string, isDir bool) error {
	switch parent := m.names[filepath.Dir(path)]; {
	case m.names[path] != nil:
		return syscall.EEXIST
	case parent == nil || !parent.isDir:
		return syscall.ENOENT
	}
	m.change(change{to: path, node: &node{isDir: isDir}})
	return nil
}

// existing is do for a path that must exist.
func (m *FS) existing(call, path string, body func(path string, n *node) error) error {
	return m.do(call, path, func(path string) error {
		if m.names[path] == nil {
			return syscall.ENOENT
		}
		return body(path, m.names[path])
	})
}

func (m *FS) OpenFile(name string, flag int) (opened vfs.File, err error) {
	err = m.do("open", name, func(path string) error {
		if flag&os.O_CREATE != 0 && (m.names[path] == nil || flag&os.O_EXCL != 0) {
			if err := m.create(path, false); err != nil {
				return err
			}
		}
		if m.names[path] == nil {
			return syscall.ENOENT
		}
		opened = &file{fsys: m, path: path, node: m.names[path]}
		return nil
	})
	return opened, err
}

func (m *FS) Stat(name string) (info fs.FileInfo, err error) {
	err = m.existing("stat", name, func(_ string, n *node) error {
		info = infoOf(n)
		return nil
	})
	return info, err
}

func (m *FS) Readlink(string) (string, error) { return "", syscall.EINVAL }

func (m *FS) List(dir string) (names []string, err error) {
	err = m.existing("list", dir, func(dir string, _ *node) error {
		names = m.list(dir)
		return nil
	})
	return names, err
}

func (m *FS) list(dir string) (names []string) {
	for path := range m.names {
		if path != dir && filepath.Dir(path) == dir {
			names = append(names, filepath.Base(path))
		}
	}
	slices.Sort(names)
	return names
}

func (m *FS) Mkdir(dir string) error {
	return m.do("mkdir", dir, func(path string) error { return m.create(path, true) })
}

func (m *FS) Rename(from, to string) error {
	return m.existing("rename", from, func(from string, n *node) error {
		m.change(change{from, filepath.Clean(to), n})
		return nil
	})
}

func (m *FS) Remove(name string) error {
	return m.existing("remove", name, func(path string, _ *node) error {
		if len(m.list(path)) > 0 {
			return syscall.ENOTEMPTY
		}
		m.change(change{from: path})
		return nil
	})
}

func (m *FS) SyncDir(dir string) error {
	return m.existing("syncdir", dir, func(dir string, _ *node) error {
		m.changes = slices.DeleteFunc(m.changes, func(c change) bool {
			inside := filepath.Dir(cmp.Or(c.to, c.from)) == dir
			if inside {
				c.apply(m.durable)
			}
			return inside
		})
		return nil
	})
}

func (m *FS) Lock(name string) (held io.Closer, err error) {
	err = m.do("lock", name, func(path string) error {
		if m.locked[path] {
			return vfs.ErrLocked
		}
		if err := m.create(path, false); err != nil && err != syscall.EEXIST {
			return err
		}
		m.locked[path], held = true, lock{m, path}
		return nil
	})
	return held, err
}

type lock struct {
	fsys *FS
	path string
}

func (l lock) Close() error {
	l.fsys.mu.Lock()
	defer l.fsys.mu.Unlock()
	delete(l.fsys.locked, l.path)
	return nil
}
