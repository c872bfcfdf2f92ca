package vfstest

import (
	"bytes"
	"maps"
	"path/filepath"
)

// A Crash says what becomes of all that has not been synced.
type Crash int

const (
	// Kill ends only the process. Nothing is lost, and nothing becomes durable.
	Kill Crash = iota
	// PowerCut loses all of it.
	PowerCut
	// NamesOnly keeps the names, and the files' lengths, but zeros for their bytes.
	NamesOnly
	// DataOnly keeps the bytes of the files whose names were synced.
	DataOnly
	// Reordered keeps only the last change of a name, and half of the new bytes.
	Reordered
)

// Crashes lists every kind.
var Crashes = []Crash{Kill, PowerCut, NamesOnly, DataOnly, Reordered}

// Crash returns a copy of the file system as it would be after a crash now.
func (m *FS) Crash(kind Crash) *FS {
	m.mu.Lock()
	defer m.mu.Unlock()
	copies := map[*node]*node{nil: nil}
	copyOf := func(n *node) *node {
		if _, ok := copies[n]; !ok {
			copies[n] = n.after(kind)
		}
		return copies[n]
	}

	after := New()
	for path, n := range m.durable {
		after.durable[path] = copyOf(n)
	}
	after.names = maps.Clone(after.durable)
	for i, c := range m.changes {
		if kind == Kill || kind == NamesOnly || kind == Reordered && i == len(m.changes)-1 {
			after.change(change{c.from, c.to, copyOf(c.node)})
		}
	}
	if kind != Kill {
		maps.DeleteFunc(after.names, func(path string, _ *node) bool { return !after.reachable(path) })
		after.durable, after.changes = maps.Clone(after.names), nil
	}
	return after
}

func (m *FS) reachable(path string) bool {
	parent := filepath.Dir(path)
	return m.names[path] != nil && (parent == path || m.reachable(parent))
}

func (n *node) after(kind Crash) *node {
	common := n.intact
	for common < min(len(n.data), len(n.synced)) && n.data[common] == n.synced[common] {
		common++
	}
	data := bytes.Clone(n.data)
	switch kind {
	case Kill:
		return &node{isDir: n.isDir, data: data, synced: n.synced, intact: n.intact}
	case PowerCut:
		data = bytes.Clone(n.synced)
	case NamesOnly:
		clear(data[common:])
	case Reordered:
		data = data[:(common+len(data))/2]
	}
	return &node{isDir: n.isDir, data: data, synced: bytes.Clone(data), intact: len(data)}
}
