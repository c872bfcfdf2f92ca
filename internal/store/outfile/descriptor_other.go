//go:build !unix

package outfile

import (
	"errors"
	"io"
)

// Descriptors have no names here.

func parseDescriptor(string) (number int, own, ok bool) { return 0, false, false }
func checkDescriptor(int) error                         { return errors.ErrUnsupported }
func duplicate(int) (io.WriteCloser, error)             { return nil, errors.ErrUnsupported }
