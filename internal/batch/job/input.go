package job

import (
	"context"
	"fmt"
	"io/fs"
	"math"
	"os"

	"github.com/lifebatch/lifebatch/internal/base/exit"
	"github.com/lifebatch/lifebatch/internal/store/atomicfile"
	"github.com/lifebatch/lifebatch/internal/store/gridfile"
	"github.com/lifebatch/lifebatch/internal/store/vfs"
)

// openInput opens the file that the command names. It returns nil if there is none.
func openInput(ctx context.Context, env Env, requested *Start) (*gridfile.Input, error) {
	if requested == nil || requested.Soup != nil || requested.Given != nil {
		return nil, nil
	}
	source := requested.Source
	source.Stepped, source.Comm = true, env.Comm
	source.Note = func(message string) { env.Line.Notef("%s", message) }
	if env.Comm.Size() > 1 || !isPipe(env.FS, source) {
		return gridfile.Open(source)
	}

	// Open reads all of a pipe, which may never end. A stop leaves it behind.
	var input *gridfile.Input
	opened := make(chan error, 1)
	go func() {
		var err error
		input, err = gridfile.Open(source)
		opened <- err
	}()
	select {
	case err := <-opened:
		return input, err
	case <-ctx.Done():
		return nil, fmt.Errorf("stopped by %w while waiting for the input; nothing was run", context.Cause(ctx))
	}
}

// isPipe reports whether reading a source may wait for another program or a person.
func isPipe(fsys vfs.FS, source gridfile.Source) bool {
	stat := func() (fs.FileInfo, error) { return fsys.Stat(source.Path) }
	if stdin, ok := source.Stdin.(*os.File); ok && source.Path == gridfile.Standard {
		stat = stdin.Stat
	}
	info, err := stat()
	return err == nil && atomicfile.IsStream(info)
}

// targetAfter returns the generation that is so many steps past the input's
// own, or past a soup's.
func targetAfter(steps int64, input *gridfile.Input) (*int64, error) {
	if input == nil {
		return &steps, nil
	}
	generation, err := input.Generation()
	if err != nil {
		return nil, err
	}
	if steps > math.MaxInt64-generation {
		return nil, exit.Inputf("--steps %d from generation %d goes past the last there is, %d", steps, generation, int64(math.MaxInt64))
	}
	return new(generation + steps), nil
}
