package rundir

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/lifebatch/lifebatch/internal/base/exit"
	"github.com/lifebatch/lifebatch/internal/store/vfs"
	"github.com/lifebatch/lifebatch/internal/store/vfs/vfstest"
)

const settingsPath = dir + "/" + settingsName

// FuzzReadSettings gives the reader any text, with and without a right checksum. What it
// accepts must be safe to use, and the same once it has been stored again.
func FuzzReadSettings(f *testing.F) {
	const plan = `"plan":{"to":9,"snapshot_interval_ns":1,"keep":3`
	f.Add(`{"origin":{"width":9,"height":9,"rule":"B3/S23","soup":{"density":0.5,"seed":1}},`+plan+`,"out":"a.rle"},"path_bytes":{"out":"/w=="}}`, 2)
	f.Add(`{"origin":{"topology":"plane","population":18446744073709551616,"plane_until":5,"framing":{"box":{"Width":3,"Height":3}}},`+plan+`},"pasted":["a"]}`, 3)
	f.Add(`{"origin":{"chance":{"update_rate":0.5}},`+plan+`,"frames":{"path":"a.npy","every":2,"cells":{"Width":3,"Height":3}}},"verdict":{"period":2}}`, 3)
	f.Fuzz(func(t *testing.T, text string, format int) {
		checksum := settingsFile{Format: format, Settings: []byte(text)}.checksum()
		for _, content := range []string{text, fmt.Sprintf(`{"format":%d,"settings":%s,"checksum":%q}`, format, text, checksum)} {
			fsys := vfstest.New()
			fsys.Put(settingsPath, content)
			s, err := ReadSettings(fsys, dir)
			if err != nil {
				if code := exit.Code(err); code != 2 && code != 3 {
					t.Fatalf("exit code %d: %v", code, err)
				}
				continue
			}
			s.Origin.Frame(s.Plan.To)
			stored, err := s.encode(dir)
			fsys.Put(settingsPath, string(stored))
			again, errAgain := ReadSettings(fsys, dir)
			if err != nil || errAgain != nil || again.Origin.RunID() != s.Origin.RunID() || len(again.Origin.Differences(s.Origin)) > 0 || again.Plan.Target() != s.Plan.Target() {
				t.Fatalf("%+v is read back as %+v, %v", s, again, errors.Join(err, errAgain))
			}
		}
	})
}

func TestHugeSettingsAreNotRead(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, settingsName)
	if err := errors.Join(os.WriteFile(path, nil, 0o666), os.Truncate(path, 65<<20)); err != nil {
		t.Fatal(err)
	}
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	_, err := ReadSettings(vfs.OS{}, dir)
	runtime.ReadMemStats(&after)
	if allocated := after.TotalAlloc - before.TotalAlloc; !errors.Is(err, exit.ErrDamaged) || allocated > 1<<20 {
		t.Errorf("got %v, after allocating %d bytes", err, allocated)
	}
}
