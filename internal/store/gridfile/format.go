package gridfile

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/lifebatch/lifebatch/internal/base/exit"
	"github.com/lifebatch/lifebatch/internal/store/outfile"
	"github.com/lifebatch/lifebatch/internal/store/snapfile"
	"github.com/lifebatch/lifebatch/internal/store/wrapper"
	"github.com/lifebatch/lifebatch/snapshot/pattern"
)

// Snapshot is the format that this package reads itself, on every core and rank.
const Snapshot = pattern.Snapshot

var (
	textFormats    = []pattern.Format{pattern.RLE, pattern.Macrocell, pattern.Cells, pattern.Stars, pattern.Life106, pattern.Matrix, pattern.CSV}
	pictureFormats = []pattern.Format{pattern.PBM, pattern.PGM, pattern.PNG}
	formats        = slices.Concat(textFormats, []pattern.Format{pattern.NPY, pattern.MAT}, pictureFormats, []pattern.Format{Snapshot})
)

// isPicture reports whether --invert applies to a format.
func isPicture(format pattern.Format) bool { return slices.Contains(pictureFormats, format) }

// keepsRule reports whether a format holds the rule, the edges and the generation.
func keepsRule(format pattern.Format) bool {
	return format == pattern.RLE || format == pattern.Macrocell || format == Snapshot
}

// FormatNames lists the values of --format, for help and messages.
func FormatNames() (names []string) {
	for _, format := range formats {
		names = append(names, string(format))
	}
	return names
}

var errGIF = errors.New("only render draws a GIF, as in lifebatch render FILE --to 100 -o film.gif")

// ParseFormat reads the value of --format.
func ParseFormat(name string) (pattern.Format, error) {
	if format := pattern.Format(strings.ToLower(name)); slices.Contains(formats, format) {
		return format, nil
	} else if format == "gif" {
		return "", errGIF
	}
	return "", fmt.Errorf("the formats that are written are %s", strings.Join(FormatNames(), ", "))
}

// chooseFormat returns the format for a target, and the extension of the
// compression that goes round it, if any.
func chooseFormat(target Target, dest outfile.Dest) (format pattern.Format, compression wrapper.Wrapper, err error) {
	name := strings.ToLower(target.Path)
	if strings.HasSuffix(name, snapfile.Extension) && target.Format == "" || target.Format == Snapshot {
		return Snapshot, "", nil
	}
	name, compression = wrapper.Cut(name)
	if target.Format != "" {
		return target.Format, compression, nil
	}
	switch format, err = pattern.FormatOf(name); {
	case err != nil && dest.IsDescriptor():
		return pattern.RLE, "", nil
	case err != nil && strings.HasSuffix(name, ".gif"):
		return "", "", exit.Inputf("cannot write %q: %w", target.Path, errGIF)
	case err != nil:
		return "", "", exit.Inputf("cannot tell which format to write to %q; end the name in .rle, .mc, .cells, .lif, .txt, .csv, .npy, .mat, .pbm, .pgm, .png or %s, or give --format",
			target.Path, snapfile.Extension)
	}
	return format, compression, nil
}
