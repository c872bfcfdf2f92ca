package atomicfile

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"testing"

	"github.com/lifebatch/lifebatch/internal/base/exit"
	"github.com/lifebatch/lifebatch/internal/store/vfs"
	"github.com/lifebatch/lifebatch/internal/store/vfs/vfstest"
)

func writeText(fsys vfs.FS, path, text string) error {
	return Write(fsys, path, func(w io.Writer) error {
		_, err := io.WriteString(w, text)
		return err
	})
}

func TestOldOrNewWhateverFailsOrCrashes(t *testing.T) {
	for failAt, calls := 1, 1; failAt <= calls; failAt++ {
		fsys := vfstest.New()
		fsys.Put("/d/f", "old")
		calls = 0
		fsys.Before = func(call, _ string) error {
			for _, kind := range vfstest.Crashes {
				if got := fsys.Crash(kind).Files()["/d/f"]; got != "old" && got != "new" {
					t.Errorf("crash %d at %s leaves %q", kind, call, got)
				}
			}
			if calls++; calls == failAt {
				return syscall.EIO
			}
			return nil
		}
		err := writeText(fsys, "/d/f", "new")
		if got := fsys.Crash(vfstest.PowerCut).Files()["/d/f"]; (err == nil) != (got == "new") || len(fsys.Files()) != 1 {
			t.Errorf("failing call %d gave %v, and left %q", failAt, err, fsys.Files())
		}
		if err != nil {
			calls = failAt + 1 // it ended early, so there may be more
		}
	}
}

func TestLinksPermissionsDevicesAndLongNames(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("these work otherwise on Windows")
	}
	dir := t.TempDir()
	file, link := filepath.Join(dir, strings.Repeat("é", 125)), filepath.Join(dir, "link")
	if err := errors.Join(os.WriteFile(file, nil, 0o600), os.Symlink(filepath.Base(file), link),
		writeText(vfs.OS{}, link, "new"), Check(vfs.OS{}, os.DevNull), writeText(vfs.OS{}, os.DevNull, "new")); err != nil {
		t.Fatal(err)
	}
	text, _ := os.ReadFile(file)
	if info, _ := os.Stat(file); string(text) != "new" || info.Mode().Perm() != 0o600 {
		t.Errorf("the link's target holds %q, with mode %v", text, info.Mode())
	}
	if info, _ := os.Stat(os.DevNull); !IsStream(info) {
		t.Error("the device was replaced")
	}
}

func TestCheckNamesTheCauseAndLeavesNothing(t *testing.T) {
	dir := t.TempDir()
	protected := filepath.Join(dir, "protected")
	if err := errors.Join(os.WriteFile(protected, nil, 0o444), Check(vfs.OS{}, filepath.Join(dir, "new"))); err != nil {
		t.Fatal(err)
	}
	for path, cause := range map[string]string{"": "empty", dir: "it is a folder", protected: "read-only", filepath.Join(dir, "a", "b"): "there is no folder"} {
		if err := Check(vfs.OS{}, path); exit.Code(err) != 2 || !strings.Contains(err.Error(), cause) {
			t.Errorf("%q gave %v", path, err)
		}
	}
	if names, _ := (vfs.OS{}).List(dir); len(names) != 1 {
		t.Errorf("left %q", names)
	}
}
