package pattern

import (
	"math"
	"regexp"

	"github.com/lifebatch/lifebatch/internal/store/matfile"
	"github.com/lifebatch/lifebatch/internal/store/snapfile"
)

// A readPlan is the way to read one file.
type readPlan struct {
	format   Format // empty if it is unknown, and decode only says so
	decode   func(*input, *canvas) error
	binary   bool
	orPairs  bool   // if it is refused, the text may be a list of pairs
	forum    bool   // the text has a forum's markup
	titles   int    // lines to pass over first
	typed    int    // those of them that were typed at a prompt, and are not cells
	alphabet string // the characters of a drawing's cells
}

func (r readPlan) paint(in *input, c *canvas) error {
	if !r.binary {
		in.asText()
	}
	if r.forum {
		in.dropForumMarkup()
	}
	for i := range r.titles {
		if line, _ := in.peekLine(); i >= r.typed {
			c.skip(i+1, line)
		}
		in.skipLine()
	}
	if err := r.decode(in, c); err != nil {
		return err
	}
	return c.checkSkipped()
}

// signatures tell the binary formats: those that are read, then those that
// people may try, each with its way out.
var signatures = []struct {
	start   *regexp.Regexp
	plan    readPlan
	refusal string
}{
	{start: signature(`P4[\s#]`), plan: readPlan{format: PBM, decode: decodeNetpbm, binary: true}},
	{start: signature(`P5[\s#]`), plan: readPlan{format: PGM, decode: decodeNetpbm, binary: true}},
	{start: signature(`.NUMPY[\x01-\x03]`), plan: readPlan{format: NPY, decode: decodeNPY, binary: true}},
	{start: signature(`.PNG\r\n\x1a\n`), plan: readPlan{format: PNG, decode: decodePNG, binary: true}},
	{start: signature(`P[367]\s`), refusal: "a PPM or PAM picture; save it as PGM, PBM or PNG"},
	{start: signature(`GIF8[79]a|.{6}(JFIF|Exif)|II\*\x00|MM\x00\*|BM.{4}\x00\x00`), refusal: "a GIF, JPEG, TIFF or BMP picture; save it as PNG"},
	{start: signature(`PK\x03\x04`), refusal: "a zip archive (as .npz and .xlsx are); unpack it, or save the grid as .npy or .csv"},
	{start: signature(`Octave-1-|.HDF\r\n`), refusal: "HDF5, or Octave's own binary; save the matrix with save('FILE.mat', 'A', '-v7')"},
	{start: signature(`.7zXZ\x00|BZh\d1AY`), refusal: "compressed with xz or bzip2; unpack it, or use gzip or zstd"},
	{start: signature(`#MCell`), refusal: "an MCell file; save it from Golly as RLE"},
}

func signature(start string) *regexp.Regexp { return regexp.MustCompile(`(?s)^(?:` + start + `)`) }

func recognise(in *input) (readPlan, error) {
	if snapfile.Sniff(in.head(snapfile.SniffSize)) {
		return recogniseSnapshot(in)
	}
	for _, s := range signatures {
		if !s.start.Match(in.head(32)) {
			continue
		}
		if s.refusal != "" {
			return readPlan{}, invalid("the format is not supported: it is %s", s.refusal)
		}
		return s.plan, nil
	}
	if matfile.Sniff(in.head(matfile.HeaderSize)) {
		return readPlan{format: MAT, decode: decodeMAT, binary: true}, nil
	}
	in.asText()
	s := &sniffer{in: in, stated: math.MaxInt, headerLike: math.MaxInt}
	found, err := s.sniff()
	found.forum, found.typed = s.forum, s.typed
	return found, err
}
