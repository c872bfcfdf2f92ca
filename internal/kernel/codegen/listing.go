package codegen

import (
	"fmt"
	"strings"
)

// A listing collects instructions as machine code, and as Go assembly if it has text.
//
// They are encoded by hand. The loops need few kinds, avo writes only source files,
// and Go's own assembler cannot be imported. A test holds them to its every byte.
type listing struct {
	code []byte
	text *strings.Builder
	loop int // where in code the loop that is being written starts
}

// add translates a loop.
func (l *listing) add(b *body) {
	if l.text != nil {
		fmt.Fprintf(l.text, "\n// func %s%s\nTEXT ·%[1]s(SB), NOSPLIT, $0-32\n", b.symbol(), signature)
	}
	if b.selects {
		translateToNEON(l, b)
	} else {
		translateToX86(l, b)
	}
}

func (l *listing) startLoop() {
	if l.loop = len(l.code); l.text != nil {
		l.text.WriteString("\nloop:\n")
	}
}

func (l *listing) line(text string) {
	if l.text != nil {
		l.text.WriteString("\t" + text + "\n")
	}
}

// An argument is one of a loop's, which are all words on the stack.
type argument int

const (
	argumentAt argument = iota
	argumentVectors
	argumentStep
	argumentLead
)

const signature = "(at *cursors, vectors, step, lead int)"

func (a argument) String() string {
	return fmt.Sprintf("%s+%d(FP)", [...]string{"at", "vectors", "step", "lead"}[a], 8*a)
}

// offset is from the stack pointer, where there is a word for a return address.
func (a argument) offset() int { return 8 + 8*int(a) }
