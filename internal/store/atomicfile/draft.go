package atomicfile

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/lifebatch/lifebatch/internal/store/vfs"
)

// A draft is a file on its way to replacing target. For a stream, name and
// target are the same.
type draft struct {
	fsys         vfs.FS
	file         vfs.File
	name, target string
}

var draftName = regexp.MustCompile(`^\.(.*)\.lifebatch-[0-9a-f]{8}\.tmp$`)

// DraftOf reports whether a name in a folder is that of a draft, such as a
// crash leaves behind, and which name it was to take.
func DraftOf(name string) (target string, ok bool) {
	if match := draftName.FindStringSubmatch(name); match != nil {
		return match[1], true
	}
	return "", false
}

// RemoveDrafts frees the room that crashes have left taken in a folder, by
// drafts of the names that the caller owns.
func RemoveDrafts(fsys vfs.FS, dir string, owns func(name string) bool) error {
	names, err := fsys.List(dir)
	for _, name := range names {
		if target, ok := DraftOf(name); ok && owns(target) {
			err = cmp.Or(err, fsys.Remove(filepath.Join(dir, name)))
		}
	}
	return err
}

func (d *draft) create(path string) error {
	old, err := d.fsys.Stat(path)
	switch {
	case path == "":
		return errors.New("the name is empty")
	case errors.Is(err, fs.ErrNotExist):
		old = nil
	case err != nil:
		return vfs.Cause(err)
	case old.IsDir():
		return errors.New("it is a folder")
	case IsStream(old):
		d.name, d.target = path, path
		return d.open(os.O_WRONLY)
	case old.Mode().Perm()&0o222 == 0:
		return errors.New("it is read-only")
	}

	d.target = followLinks(d.fsys, path)
	dir, base := filepath.Split(d.target)
	const longestBase = 200 // leaves room for the additions within a name's 255 bytes
	base = strings.ToValidUTF8(base[:min(len(base), longestBase)], "")
	d.name = fmt.Sprintf("%s.%s.lifebatch-%08x.tmp", dir, base, rand.Uint32())
	err = d.open(os.O_WRONLY | os.O_CREATE | os.O_EXCL)
	if errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("there is no folder %s", filepath.Clean(dir))
	}
	if err == nil && old != nil {
		// Some file systems have no permissions to set, which is no reason to fail.
		_ = d.file.Chmod(old.Mode().Perm())
	}
	return err
}

func (d *draft) open(flag int) (err error) {
	d.file, err = d.fsys.OpenFile(d.name, flag)
	return vfs.Cause(err)
}

func (d *draft) isStream() bool { return d.name == d.target }

// close makes the draft durable, unless writing it has failed.
func (d *draft) close(err error) error {
	if err == nil && !d.isStream() {
		err = vfs.Cause(d.file.Sync())
	}
	return cmp.Or(err, vfs.Cause(d.file.Close()))
}

func (d *draft) commit() error {
	if d.isStream() {
		return nil
	}
	if err := d.fsys.Rename(d.name, d.target); err != nil {
		return vfs.Cause(err)
	}
	dir, _ := filepath.Split(d.target)
	return vfs.Cause(d.fsys.SyncDir(cmp.Or(dir, ".")))
}

func (d *draft) discard() {
	if !d.isStream() {
		_ = d.fsys.Remove(d.name) // at worst a hidden file stays behind
	}
}

// followLinks returns the name that a chain of symbolic links ends at, whether
// or not a file is there. It never cleans a path, since "link/.." is not ".".
func followLinks(fsys vfs.FS, path string) string {
	const longestChain = 40
	for range longestChain {
		target, err := fsys.Readlink(path)
		if err != nil {
			break
		}
		if dir, _ := filepath.Split(path); !filepath.IsAbs(target) {
			target = dir + target
		}
		path = target
	}
	return path
}
