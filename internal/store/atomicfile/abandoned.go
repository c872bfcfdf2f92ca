package atomicfile

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"github.com/lifebatch/lifebatch/internal/store/vfs"
)

var draftName = regexp.MustCompile(`(?s)^\.(.*)\.lifebatch-[0-9a-f]{8}\.tmp$`)

func newDraftName(target string) string {
	return fmt.Sprintf(".%s.lifebatch-%08x.tmp", shorten(target), rand.Uint32())
}

// shorten leaves room for a draft's additions within a name's 255 bytes.
func shorten(name string) string { return strings.ToValidUTF8(name[:min(len(name), 200)], "") }

// DraftOf reports whether a name in a folder is that of a draft, such as a
// crash leaves behind, and which name it was to take.
func DraftOf(name string) (target string, ok bool) {
	if match := draftName.FindStringSubmatch(name); match != nil {
		return match[1], true
	}
	return "", false
}

// RemoveDrafts removes a folder's drafts of the names that the caller alone may
// write. It only tidies, and so reports no errors.
func RemoveDrafts(fsys vfs.FS, dir string, owns func(name string) bool) {
	for _, path := range listDrafts(fsys, dir, owns) {
		_ = fsys.Remove(path)
	}
}

// RemoveAbandoned removes the drafts of a file whose writers have died. It only
// tidies, and so reports no errors.
func RemoveAbandoned(fsys vfs.FS, path string) {
	target := vfs.FollowLinks(fsys, path)
	base := shorten(filepath.Base(target))
	for _, draft := range listDrafts(fsys, vfs.Dir(target), func(name string) bool { return name == base }) {
		file, err := fsys.OpenFile(draft, os.O_RDONLY)
		if err != nil {
			continue
		}
		abandoned := isAbandoned(file)
		removed := abandoned && fsys.Remove(draft) == nil
		file.Close()
		if abandoned && !removed {
			_ = fsys.Remove(draft) // Windows removes only a file that is closed
		}
	}
}

// isAbandoned goes by a draft's lock or, where there are no locks, by its age.
func isAbandoned(draft vfs.File) bool {
	if err := draft.TryLock(vfs.Shared); err == nil || errors.Is(err, vfs.ErrLocked) {
		return err == nil
	}
	info, err := draft.Stat()
	return err == nil && time.Since(info.ModTime()) > time.Hour
}

func listDrafts(fsys vfs.FS, dir string, wanted func(target string) bool) (paths []string) {
	names, _ := fsys.List(dir)
	for _, name := range names {
		if target, ok := DraftOf(name); ok && wanted(target) {
			paths = append(paths, dir+string(filepath.Separator)+name)
		}
	}
	return paths
}
