package frames

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"

	"github.com/zeebo/xxh3"

	"github.com/lifebatch/lifebatch/internal/base/exit"
	"github.com/lifebatch/lifebatch/internal/store/encode"
	"github.com/lifebatch/lifebatch/internal/store/gridfile"
	"github.com/lifebatch/lifebatch/internal/store/outfile"
	"github.com/lifebatch/lifebatch/internal/store/vfs"
)

// An array is a 3-D .npy file. Frames are only appended or cut off, and the header
// never counts one that is not written, so a killed run leaves a file that NumPy loads.
// After a power cut the header may be wrong, so it is never read, only replaced.
type array struct {
	*series
	unpacker

	file   vfs.File
	buffer *bufio.Writer
	count  uint64
}

func (a *array) offset(frames uint64) int64 {
	return encode.NPYHeaderSize + int64(frames)*a.Cells.Width*a.Cells.Height
}

func (a *array) check(run Run) error {
	info, err := a.fsys.Stat(a.Path)
	if errors.Is(err, fs.ErrNotExist) {
		err = nil
	} else if err != nil {
		return a.cannotRead(err)
	}
	var size int64
	if info != nil {
		size = info.Size()
	}
	switch {
	case run.Earlier == nil:
		if a.First = a.hash(run.Grid); size > encode.NPYHeaderSize {
			return a.checkReplaceable(run, a.Path)
		}
	case run.Now > a.From:
		return a.checkEarlier(run, size)
	}
	return nil
}

// checkEarlier makes sure that the file is as the run left it. Only their order says
// which generations the frames are, so a gap cannot be let pass.
func (a *array) checkEarlier(run Run, size int64) error {
	wanted, held := a.countThrough(run.Now), uint64(max(size-encode.NPYHeaderSize, 0)/a.Cells.Width/a.Cells.Height)
	if held < wanted {
		return exit.Inputf("%s has only %d of the run's %d frames up to generation %d; put it back, or %s", a.Path, held, wanted, run.Now, WayOut)
	}
	if held > a.total(run.Earlier.Target) {
		return exit.Inputf("%s has more frames than this run wrote, perhaps from a copy of its folder; %s", a.Path, WayOut)
	}
	known := map[uint64]uint64{0: a.First} // hashes, by index
	if a.has(run.Now) {
		known[wanted-1] = a.hash(run.Grid)
	}
	file, err := a.fsys.OpenFile(a.Path, os.O_RDONLY)
	if err != nil {
		return a.cannotRead(err)
	}
	defer file.Close()
	for index, hash := range known {
		hasher := xxh3.New()
		if _, err := io.Copy(hasher, io.NewSectionReader(file, a.offset(index), a.Cells.Width*a.Cells.Height)); err != nil {
			return a.cannotRead(err)
		}
		if hasher.Sum64() != hash {
			return exit.Inputf("%s does not hold this run's frames as it wrote them; %s", a.Path, WayOut)
		}
	}
	return nil
}

func (a *array) open(_ context.Context, run Run) (through int64, err error) {
	file, locked, err := outfile.OpenLocked(a.fsys, a.Path)
	if err != nil {
		return 0, err
	}
	if !locked {
		a.notef("warning: the file system of %s has no locks; take care that only one run writes it", a.Path)
	}
	a.file, a.buffer, through = file, bufio.NewWriterSize(nil, bufferSize), run.Now
	if run.Now <= a.From {
		through-- // a first frame that was never synced may be anything
	}
	// The settings are about to say which frames are the run's, so no crash may undo the cut.
	if err = a.takeBack(through); err == nil && run.Earlier != nil {
		err = a.sync()
	}
	return through, err
}

func (a *array) add(_ int64, grid gridfile.Grid) error {
	err := a.unpack(a.buffer, grid)
	a.count++
	return a.cannotWrite(err)
}

func (a *array) flush() error {
	err := a.buffer.Flush()
	if err == nil {
		_, err = a.file.WriteAt(npyHeader(a.count, a.Cells), 0)
	}
	return a.cannotWrite(err)
}

func (a *array) sync() error {
	if err := a.flush(); err != nil {
		return err
	}
	return a.cannotWrite(cmp.Or(a.file.Sync(), a.fsys.SyncDir(vfs.Dir(vfs.FollowLinks(a.fsys, a.Path)))))
}

func (a *array) takeBack(through int64) error {
	a.count = a.countThrough(through)
	if err := a.flush(); err != nil {
		return err
	}
	a.buffer.Reset(io.NewOffsetWriter(a.file, a.offset(a.count)))
	return a.cannotWrite(a.file.Truncate(a.offset(a.count)))
}

func (a *array) close() error {
	if a.file == nil {
		return nil
	}
	return a.cannotWrite(a.file.Close())
}

func (a *array) cannotWrite(err error) error { return vfs.CannotWrite(a.Path, err) }

func (a *array) cannotRead(err error) error {
	return fmt.Errorf("cannot read %s: %w", a.Path, vfs.Cause(err))
}
