package watch

// A command is what a key or a signal asks for.
type command int

const (
	nothing command = iota
	quit
	suspendJob // as Ctrl-Z does, so that the shell need not wait for the rest of a pipeline
	suspendProcess
	redraw
	pause
	step
	faster
	slower
	panLeft
	panRight
	panUp
	panDown
	zoomIn
	zoomOut
	fit
	changeStyle
	showKeys
)

var keyCommands = map[byte]command{
	'q': quit, 'Q': quit, 'C' - '@': quit, 'D' - '@': quit, '\\' - '@': quit,
	'Z' - '@': suspendJob,
	'L' - '@': redraw,
	' ':       pause, 'p': pause,
	'n': step, '.': step,
	'+': faster, '=': faster,
	'-': slower, '_': slower,
	'h': panLeft, 'l': panRight, 'k': panUp, 'j': panDown,
	'i': zoomIn, ']': zoomIn,
	'o': zoomOut, '[': zoomOut,
	'f': fit,
	'c': changeStyle,
	'?': showKeys,
}

// arrowCommands goes by the last byte of an escape sequence.
var arrowCommands = map[byte]command{'A': panUp, 'B': panDown, 'C': panRight, 'D': panLeft}

// KeyHelp lists the keys, a line each.
const KeyHelp = `  space   pause or go on
  n       step one generation
  + -     faster, slower
  arrows  pan (also h j k l)
  i o     zoom in, out
  f       fit to the window
  c       stars, blocks, braille
  ?       show or hide the keys
  q       quit`

// A keyDecoder turns a terminal's bytes into commands. It swallows the escape
// sequences of other keys whole, even if they arrive in pieces.
type keyDecoder struct{ afterEscape, inSequence bool }

func (d *keyDecoder) decode(b byte) command {
	was := *d
	*d = keyDecoder{}
	switch {
	case b == '\x1b':
		d.afterEscape = true
	case was.afterEscape && (b == '[' || b == 'O'), was.inSequence && ' ' <= b && b < '@':
		d.inSequence = true
	case was.inSequence && b >= '@':
		return arrowCommands[b]
	default:
		return keyCommands[b]
	}
	return nothing
}
