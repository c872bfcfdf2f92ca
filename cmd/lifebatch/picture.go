package main

import (
	"cmp"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/spf13/pflag"

	"github.com/lifebatch/lifebatch/internal/base/exit"
	"github.com/lifebatch/lifebatch/internal/store/outfile"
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
	if p.out == "" {
		return exit.Inputf("name the picture with -o, as in -o picture.%s or -o picture.%s", p.usual, p.other)
	}
	dest, extension := a.dest(p.out), strings.TrimPrefix(filepath.Ext(p.out), ".")
	if extension == "" && dest.IsDescriptor() {
		extension = p.usual
	}
	if p.format, err = oneOf(p.usual, p.other)(cmp.Or(p.format, extension)); err != nil {
		return exit.Inputf("cannot tell which picture to draw in %q; end the name in .%s or .%s, or give --format", p.out, p.usual, p.other)
	}
	if isText := p.format == "svg"; !isText && !p.force {
		if err := dest.CheckBinary(p.format); err != nil {
			return err
		}
	}
	dest.WarnUncompressed(a.notef)
	return dest.Check(outfile.Use{Inputs: []string{input}})
}
