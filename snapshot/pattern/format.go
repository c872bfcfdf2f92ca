package pattern

import (
	"fmt"
	"path/filepath"
	"strings"
)

// A Format is a kind of file.
type Format string

// The formats. All are read, and all but Life105 and Pairs are written.
const (
	RLE       Format = "rle"       // Golly's run-length encoding
	Cells     Format = "cells"     // rows of . and O
	Stars     Format = "stars"     // rows of spaces and *
	Life105   Format = "life105"   // blocks of . and *, each with a position
	Life106   Format = "life106"   // an x y pair for each live cell
	Pairs     Format = "pairs"     // the same bare or in brackets, counted from the top left of a given size
	Macrocell Format = "macrocell" // Golly's quadtree
	Matrix    Format = "matrix"    // rows of 0 and 1, written with spaces between them
	CSV       Format = "csv"       // the same with commas
	NPY       Format = "npy"       // a NumPy array, written as uint8
	MAT       Format = "mat"       // MATLAB's level 5, written as a logical matrix
	PBM       Format = "pbm"       // black is alive
	PGM       Format = "pgm"       // white is alive
	PNG       Format = "png"       // dark is alive
	Snapshot  Format = "snapshot"  // that of package snapshot
)

// wholeFormats hold a whole grid, and not some cells of the plane.
var wholeFormats = []Format{Matrix, CSV, NPY, MAT, PBM, PGM, PNG}

var extensions = map[string]Format{
	".rle": RLE, ".mc": Macrocell, ".cells": Cells, ".lif": Life106, ".life": Life106,
	".txt": Matrix, ".csv": CSV, ".npy": NPY, ".mat": MAT,
	".pbm": PBM, ".pgm": PGM, ".png": PNG,
}

// FormatOf returns the format that a file of that name is written in, going by
// its extension: .rle, .mc, .cells, .lif, .txt, .csv, .npy, .mat, .pbm, .pgm or .png.
func FormatOf(path string) (Format, error) {
	if format, ok := extensions[strings.ToLower(filepath.Ext(path))]; ok {
		return format, nil
	}
	return "", fmt.Errorf("no format is written with the extension of %q", path)
}
