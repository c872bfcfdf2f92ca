package pattern

import (
	"bytes"
	"cmp"
	"fmt"
	"image"
	"regexp"
	"strconv"
	"unicode"
)

// This file reads pairs of numbers: one on each line, or any number of them in brackets.

const brackets = "()[]{}"

var (
	// pairHeading matches the names of the columns. Its group is set if y comes first.
	pairHeading = regexp.MustCompile(`(?i)^\W*(?:(?:x|col(?:umn)?s?)\W+(?:y|rows?)|(y|rows?)\W+(?:x|col(?:umn)?s?))\W*$`)
	// listName matches what a program may have before a list, as in "cells = array(".
	listName      = regexp.MustCompile(`^(?:[\w.]+\s*=\s*)?(?:(?:\w+\.)?array\()?`)
	bracketedPair = regexp.MustCompile(listName.String() + `[(\[{][\s(\[{]*[-+]?\d`)
)

// A pairReader makes one pass over a list. It reads the titles too, since they may name
// the columns or be faulty pairs.
type pairReader struct {
	titles int // the most lines that may be titles

	count                 int
	hasHeading, isSwapped bool
	hasWarned             bool
	fields                [][]byte
}

func (r *pairReader) each(in *input, c *canvas, use func(image.Point) error) error {
	readPair := func(text []byte) error {
		cell, err := r.parse(text)
		if err != nil {
			return err
		}
		r.count++
		return use(cell)
	}
	return in.eachLine(func(line []byte) error {
		line = bytes.TrimSpace(bytes.ReplaceAll(line, []byte("\u00a0"), []byte(" ")))
		if isMatrixComment(line) || r.isTitle(in.line, line) {
			r.readTitle(in.line, line, c)
			return nil
		}
		text, _, _ := bytes.Cut(line, []byte(" #"))
		switch text = bytes.TrimRight(text, " \t,;"); {
		case len(text) == 0:
			return nil // a spreadsheet's empty row
		case bytes.ContainsAny(text, brackets):
			return eachInBrackets(text[len(listName.Find(text)):], readPair)
		}
		return readPair(text)
	})
}

// isTitle is false for a line with a digit below a heading, so that a faulty first pair is reported.
func (r *pairReader) isTitle(number int, line []byte) bool {
	return number <= r.titles && r.count == 0 && !bracketedPair.Match(line) && !(r.hasHeading && bytes.ContainsFunc(line, unicode.IsDigit))
}

// readTitle takes a title or a comment.
func (r *pairReader) readTitle(number int, line []byte, c *canvas) {
	if match := pairHeading.FindSubmatch(line); match != nil {
		r.hasHeading, r.isSwapped = true, match[1] != nil
	}
	if isMatrixComment(line) || !bytes.ContainsFunc(line, unicode.IsDigit) {
		c.skip(number, line)
	} else if !r.hasWarned {
		r.hasWarned = true
		c.warnf("line %d, %.40q, is not a pair of numbers, so it and any others above the first pair are taken for titles", number, line)
	}
}

// eachInBrackets gives use the text of each innermost bracket, as in "[(1, 2), (3, 4)]".
func eachInBrackets(line []byte, use func(text []byte) error) error {
	for {
		line = bytes.TrimLeft(line, " \t,;"+brackets)
		end := bytes.IndexAny(line, ")]}")
		switch {
		case len(line) == 0 || !isDigit(line[0]) && literalEnd.Match(line):
			return nil
		case end < 0:
			return fmt.Errorf("%.40q is not a pair of numbers in brackets", line)
		}
		if err := use(line[:end]); err != nil {
			return err
		}
		line = line[end:]
	}
}

func (r *pairReader) parse(text []byte) (image.Point, error) {
	const longest = 1 << 10 // spares the rows of a large matrix from being split
	if r.fields = r.fields[:0]; len(text) <= longest {
		r.fields = splitFields(r.fields, text, separatorOf(text))
	}
	if len(r.fields) != 2 {
		return image.Point{}, fmt.Errorf("%.40q is not a pair of numbers, x and y", text)
	}
	x, errX := parseWhole(string(r.fields[0]))
	y, errY := parseWhole(string(r.fields[1]))
	if r.isSwapped {
		x, y = y, x
	}
	return image.Pt(x, y), cmp.Or(errX, errY)
}

// parseWhole also takes 3.000e+00, which is how NumPy and MATLAB save a whole number.
func parseWhole(text string) (int, error) {
	n, err := parseCoordinate(text)
	if err != nil && number.MatchString(text) {
		if value, errFloat := strconv.ParseFloat(text, 64); errFloat == nil && value == float64(int32(value)) {
			return int(value), nil
		}
	}
	return n, err
}
