package main

import (
	"cmp"
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"github.com/spf13/pflag"

	"github.com/lifebatch/lifebatch/internal/base/exit"
	"github.com/lifebatch/lifebatch/internal/store/atomicfile"
	"github.com/lifebatch/lifebatch/internal/store/gridfile"
	"github.com/lifebatch/lifebatch/internal/store/vfs"
	"github.com/lifebatch/lifebatch/snapshot/pattern"
)

// pictureFlags say where render or plot writes, and in which of two formats.
type pictureFlags struct {
	usual, other string // the formats
	out, format  string
	force        bool
}

func (p *pictureFlags) add(flags *pflag.FlagSet, usual, other string) {
	p.usual, p.other = usual, other
	flags.VarP(parsed(&p.out, parsePath), "out", "o", fmt.Sprintf("write the picture to `FILE`, a .%s or a .%s, or - for standard output", usual, other))
	flags.Var(choice(&p.format, usual, other), "format", fmt.Sprintf("write the format `F`: %s or %s (default: by the extension, or %[1]s for -)", usual, other))
	flags.BoolVar(&p.force, "force", false, "write even binary to a terminal")
}

// checkPicture settles the format, and refuses an output that cannot be written.
func (a *app) checkPicture(p *pictureFlags, input string) (err error) {
	extension := strings.TrimPrefix(filepath.Ext(p.out), ".")
	switch p.out {
	case "":
		return exit.Inputf("name the picture with -o, as in -o picture.%s or -o picture.%s", p.usual, p.other)
	case gridfile.Standard:
		extension = p.usual
	}
	if p.format, err = oneOf(p.usual, p.other)(cmp.Or(p.format, extension)); err != nil {
		return exit.Inputf("cannot tell which picture to draw in %q; end the name in .%s or .%s, or give --format", p.out, p.usual, p.other)
	}
	isText := p.format == "svg"
	_, err = gridfile.NewOutput(gridfile.Target{Path: p.out, Format: pattern.Format(p.format), Force: p.force || isText, Stdout: a.stdout, Input: input})
	return err
}

func (a *app) writePicture(p *pictureFlags, encode func(io.Writer) error) error {
	if p.out == gridfile.Standard {
		return encode(a.stdout)
	}
	return atomicfile.Write(vfs.OS{}, p.out, encode)
}
