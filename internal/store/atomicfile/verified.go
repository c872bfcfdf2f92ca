package atomicfile

import (
	"github.com/lifebatch/lifebatch/internal/comm"
	"github.com/lifebatch/lifebatch/internal/store/vfs"
)

// WriteVerified is [WriteShared] with one more step: once every rank has closed
// the draft, all call verify with its name, and an error keeps the old file. A
// stream cannot be read back, and is not verified.
func WriteVerified(fsys vfs.FS, ranks comm.Comm, path string, write func(vfs.File) error, verify func(draft string) error) error {
	d, err := openShared(fsys, ranks, path)
	if err != nil {
		return cannotWrite(path, err)
	}
	err = comm.FirstError(ranks, d.close(vfs.Cause(write(d.file))))
	if err == nil && !d.isStream() {
		err = comm.FirstError(ranks, verify(d.name))
	}
	if err == nil {
		err = comm.OnFirstRank(ranks, d.commit)
	}
	if err != nil && ranks.Rank() == 0 {
		d.discard()
	}
	return cannotWrite(path, err)
}
