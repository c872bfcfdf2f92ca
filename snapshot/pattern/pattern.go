// Package pattern reads and writes the files of other programs: Golly's
// patterns, matrices from MATLAB, NumPy and spreadsheets, and pictures. It takes
// lifebatch's own snapshots too, so [Load] and [Save] serve for every format.
//
// A file is recognised by its content, inside gzip or zstd too. Reading and
// writing stream, so they need little memory beyond the torus.
//
// A matrix, array or picture is a whole torus. A pattern (RLE, plain text,
// Life 1.05 and 1.06, Macrocell) is some cells of the plane, which [Options]
// put on a torus as Golly does: its cell (0,0) is in column Width/2 and row
// Height/2, and a pattern that states no position is centred. [ReadPlane]
// leaves it on the plane instead, and [WritePlane] writes one.
package pattern

import (
	"errors"
	"fmt"
	"image"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/lifebatch/lifebatch/internal/store/atomicfile"
	"github.com/lifebatch/lifebatch/internal/store/encode"
	"github.com/lifebatch/lifebatch/internal/store/golly"
	"github.com/lifebatch/lifebatch/internal/store/snapfile"
	"github.com/lifebatch/lifebatch/internal/store/spool"
	"github.com/lifebatch/lifebatch/internal/store/vfs"
	"github.com/lifebatch/lifebatch/internal/store/wrapper"
	"github.com/lifebatch/lifebatch/tile"
)

// ErrInvalid is matched by the error for a file that is malformed, ambiguous,
// unsupported, or at odds with the options. A torus or a file that is too large
// for memory matches [tile.ErrSize] instead, and a failure to read matches neither.
var ErrInvalid = errors.New("invalid pattern")

// Options says how a file becomes a torus. With the zero value the file
// decides, and a pattern that states no torus gets its own bounding box.
type Options struct {
	// Width and Height set the torus for a pattern, whatever topology it
	// states: without Edges it is a plain one. A matrix, array or picture of
	// another size is an error. A bare list of x y pairs needs them.
	Width, Height int

	// Edges, if set, replaces the file's edges. It is "wrap", "dead", or a suffix
	// as for [tile.Torus.SetEdges], whose size is used unless Width and Height
	// are set. "T0,0" makes a pattern one of the plane, whatever size it states.
	Edges string

	// To, if above 0, is the generation that the torus will be stepped to. If
	// nothing else gives a size, the torus is made so large that it behaves as
	// the infinite plane until then. A file that its rule would not step as
	// Golly does, such as LifeHistory with boundary cells, is then an error
	// unless Rule is set.
	To int64

	// Rule, if set, replaces the file's rule. A file that has none is B3/S23.
	Rule *tile.Rule

	// Invert swaps alive and dead in a picture. Other formats ignore it.
	Invert bool

	// Variable names the matrix to read from a MAT file that has several. Other
	// formats ignore it.
	Variable string

	// New makes the empty torus. The default is [tile.New]; a server might
	// refuse large sizes here. The error of [Read] wraps its error.
	New func(width, height int) (*tile.Torus, error)

	// Warn, if set, is called for each reason to doubt that a file was read as
	// its author meant, such as a title that could hold cells.
	// The wording may change between releases.
	Warn func(warning error)
}

// A Sizing tells what decided the size of a torus.
type Sizing int

// The ways in which a torus gets its size.
const (
	SizedByFile    Sizing = iota // the file is a whole torus, or its rule has a suffix with a size
	SizedByOptions               // Options.Width and Options.Height, or Options.Edges
	SizedForPlane                // nothing can wrap before generation Options.To
	SizedToBox                   // the pattern's own box, which is for looking at, not for stepping
)

// Info describes a file and the torus that it becomes.
type Info struct {
	Format        Format
	Width, Height int
	Rule          tile.Rule
	Generation    int64
	Sizing        Sizing

	// Edges is as [tile.Torus.Edges] gives it, but empty for a plain torus.
	Edges string

	// Corner is where the torus's top left cell lies in the pattern's own
	// coordinates. It is (-Width/2, -Height/2) except for a pattern's own box,
	// and for a pattern so far from the origin that a torus [SizedForPlane] is
	// centred on the pattern instead.
	Corner image.Point
}

// Load reads the file at path.
func Load(path string, options Options) (*tile.Torus, error) { return load(path, options, Read) }

func load[T tile.Torus | tile.Plane](path string, options Options, read func(io.Reader, Options) (*T, Info, error)) (*T, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	t, _, err := read(file, options)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return t, nil
}

// Read reads r to its end. Some formats take two passes, so a long stream that
// cannot seek is first copied to a temporary file.
func Read(r io.Reader, options Options) (*tile.Torus, Info, error) {
	if options.New == nil {
		options.New = tile.New
	}
	c := &canvas{options: options}
	if err := decode(r, c); err != nil {
		return nil, Info{}, err
	}
	return c.torus, c.info, nil
}

// Inspect tells what [Read] would make of r, without making the torus.
func Inspect(r io.Reader, options Options) (Info, error) {
	options.New = nil
	c := &canvas{options: options}
	if err := decode(r, c); err != nil {
		return Info{}, err
	}
	return c.info, nil
}

// decode recognises the file, and reads it onto the canvas.
func decode(r io.Reader, c *canvas) (err error) {
	if c.asked, err = golly.ParseBounds(c.options.Edges); err != nil {
		return invalid("%w", err)
	}
	data, err := spool.New(r)
	if err != nil {
		return err
	}
	defer data.Close()
	var found readPlan
	if err := pass(data, &budget{}, func(in *input) (err error) { found, err = recognise(in); return err }); err != nil {
		return err
	}
	err = c.decode(data, found)
	if found.orPairs && errors.Is(err, ErrInvalid) && !errors.Is(err, golly.ErrBounded) {
		return decodeAsPairs(data, found, c, err)
	}
	return err
}

// decode measures the file and paints it. One pass does both if the header is
// enough to place the cells.
func (c *canvas) decode(data *spool.Spool, found readPlan) error {
	c.info.Format, c.alphabet = found.format, found.alphabet
	c.whole = slices.Contains(wholeFormats, found.format)
	if err := c.checkUnbounded(); err != nil {
		return err
	}
	paint := func() error {
		c.startPass()
		return pass(data, &c.budget, func(in *input) error { return found.paint(in, c) })
	}
	if err := paint(); err != nil {
		return err
	}
	painted := c.torus != nil && !c.repaint || c.toPlane && c.quadtree != nil
	if err := c.place(); err != nil {
		return err
	}
	if !painted && (c.torus != nil || c.builder != nil) {
		if err := paint(); err != nil {
			return err
		}
	}
	return c.finish()
}

// WriteOptions says how a torus or a plane is written.
type WriteOptions struct {
	Format Format

	// Corner, if set, writes the cells as a box of the plane whose top left
	// cell is there, not as a torus: RLE then has no suffix. It is the way
	// back for a pattern that was [SizedToBox]. [WritePlane] ignores it.
	Corner *image.Point
}

// Save writes t to path atomically, in the format that [FormatOf]
// gives for it. A further .gz or .zst compresses it, and .life.zst is a snapshot.
func Save(path string, t *tile.Torus) error {
	return save(path, func(w io.Writer, options WriteOptions) error { return Write(w, t, options) })
}

func save(path string, write func(io.Writer, WriteOptions) error) error {
	bare, compression := wrapper.Cut(path)
	format, err := FormatOf(bare)
	if strings.HasSuffix(strings.ToLower(path), snapfile.Extension) {
		format, compression = Snapshot, ""
	} else if err != nil {
		return err
	}
	return atomicfile.Write(vfs.OS{}, path, func(file io.Writer) error {
		return compression.Write(file, func(w io.Writer) error { return write(w, WriteOptions{Format: format}) })
	})
}

// Write writes t to w. Only RLE, Macrocell and snapshots keep the rule, the edges and the generation.
func Write(w io.Writer, t *tile.Torus, options WriteOptions) error {
	return encode.Torus(w, t, options.Corner, encode.Options{Format: string(options.Format)})
}
