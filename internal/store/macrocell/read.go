package macrocell

import (
	"bufio"
	"errors"
	"fmt"
	"io"

	"github.com/lifebatch/lifebatch/internal/grid/plane"
)

// ErrSyntax is the error for a text that [Write] cannot have written.
var ErrSyntax = errors.New("it is not a list of Macrocell nodes")

// ReadCells reads the nodes that [Write] wrote, and passes over the header. Its
// other errors are the reader's, or those of a [plane.Assembler].
func ReadCells(r io.Reader) (plane.Plane, error) {
	tree, lines := NewTree(0, nil), bufio.NewReaderSize(r, 64<<10)
	for {
		line, err := lines.ReadSlice('\n')
		switch {
		case err == io.EOF && len(line) == 0:
			p, err := tree.Plane()
			return p, asSyntaxError(err)
		case err == io.EOF || err == bufio.ErrBufferFull:
			return plane.Plane{}, ErrSyntax
		case err != nil:
			return plane.Plane{}, err
		case len(line) == 1 || line[0] == '[' || line[0] == '#':
			continue
		}
		if err := tree.Add(line[:len(line)-1]); err != nil {
			return plane.Plane{}, asSyntaxError(err)
		}
	}
}

func asSyntaxError(err error) error {
	if err == nil || errors.Is(err, plane.ErrMemory) || errors.Is(err, plane.ErrRange) {
		return err
	}
	return fmt.Errorf("%w: %w", ErrSyntax, err)
}
