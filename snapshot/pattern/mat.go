package pattern

import (
	"errors"
	"io"

	"github.com/lifebatch/lifebatch/internal/grid/cells"
	"github.com/lifebatch/lifebatch/internal/store/matfile"
)

// decodeMAT reads the file more than once, since it must see all the variables to choose one.
func decodeMAT(in *input, c *canvas) error {
	source := func(use func(io.Reader) error) error {
		return pass(in.data, &c.budget, func(in *input) error { return use(in.Reader) })
	}
	matrix, err := matfile.Find(source, c.options.Variable)
	if err == nil {
		err = c.beginWhole(matrix.Columns(), matrix.Rows())
	}
	if err == nil && c.torus != nil {
		err = c.budget.reserve(matrix.BufferSize(), "a buffer for such long columns")
	}
	if err == nil {
		err = matrix.Read(source, (*cells.Grid)(c.torus))
	}
	if errors.As(err, new(matfile.Error)) {
		return invalid("%w", err)
	}
	return err
}
