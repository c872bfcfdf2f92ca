package vfs

import (
	"cmp"
	"iter"
	"os"
	"path/filepath"
)

// Dir is [filepath.Dir] without the cleaning, since "link/.." is not ".".
func Dir(path string) string {
	dir, _ := filepath.Split(path)
	return cmp.Or(dir, ".")
}

// Links yields path, and then each name that its chain of symbolic links leads
// to. The last need not exist.
func Links(fsys FS, path string) iter.Seq[string] {
	return func(yield func(string) bool) {
		const longestChain = 40
		for range longestChain + 1 {
			if !yield(path) {
				return
			}
			target, err := fsys.Readlink(path)
			if err != nil {
				return
			}
			if dir, _ := filepath.Split(path); !filepath.IsAbs(target) {
				target = dir + target
			}
			path = target
		}
	}
}

// FollowLinks returns the last name of [Links].
func FollowLinks(fsys FS, path string) (last string) {
	for last = range Links(fsys, path) {
	}
	return last
}

// SameFile reports whether two paths lead to one file, or would once it is made.
func SameFile(fsys FS, a, b string) bool {
	a, b = FollowLinks(fsys, a), FollowLinks(fsys, b)
	first, errFirst := fsys.Stat(a)
	second, errSecond := fsys.Stat(b)
	switch {
	case filepath.Clean(a) == filepath.Clean(b):
		return true
	case errFirst == nil && errSecond == nil:
		return os.SameFile(first, second)
	}
	return errFirst != nil && errSecond != nil &&
		filepath.Base(a) == filepath.Base(b) && SameFile(fsys, filepath.Dir(a), filepath.Dir(b))
}
