package gridfile

import (
	"errors"
	"fmt"
	"image"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/lifebatch/lifebatch/internal/grid/plane"
)

// This file has the values of --paste and --toggle.

// A Paste is a file whose live cells are added to a grid.
type Paste struct {
	Path string
	At   image.Point // where the top left of its box goes, after the turn
	Turn plane.Turn
}

// TurnNames lists the turns, for help and messages.
const TurnNames = "90, 180 or 270 (clockwise), flip-x (left to right), flip-y, transpose or antitranspose"

var turns = map[string]plane.Turn{
	"0": 0, "90": plane.Transpose | plane.FlipX, "180": plane.FlipX | plane.FlipY, "270": plane.Transpose | plane.FlipY,
	"flip-x": plane.FlipX, "flip-y": plane.FlipY,
	"transpose": plane.Transpose, "antitranspose": plane.Transpose | plane.FlipX | plane.FlipY,
}

// ParsePaste reads FILE@X,Y[:TURN]. The file's name may hold any character.
func ParsePaste(text string) (p Paste, err error) {
	at := strings.LastIndexByte(text, '@')
	if at <= 0 {
		return p, errors.New("want FILE@X,Y or FILE@X,Y:TURN, as in glider.rle@10,20:90")
	}
	cell, name, isTurned := strings.Cut(text[at+1:], ":")
	turn, known := turns[strings.ToLower(strings.TrimSpace(name))]
	if isTurned && !known {
		return p, fmt.Errorf("%.40q is no turn; choose %s", name, TurnNames)
	}
	p = Paste{Path: text[:at], Turn: turn}
	p.At, err = ParseCell(cell)
	return p, err
}

var cellForm = regexp.MustCompile(`^\s*(-?\d+)\s*,\s*(-?\d+)\s*$`)

// ParseCell reads X,Y.
func ParseCell(text string) (image.Point, error) {
	match := cellForm.FindStringSubmatch(text)
	if match == nil {
		return image.Point{}, errors.New("want X,Y: a cell's column and row, as in 10,20")
	}
	x, errX := strconv.Atoi(match[1])
	y, errY := strconv.Atoi(match[2])
	if errX != nil || errY != nil || !(plane.Point{X: int64(x), Y: int64(y)}).InRange() {
		return image.Point{}, errors.New("the cell is beyond any grid, and beyond the plane's limit of 2^60")
	}
	return image.Pt(x, y), nil
}

// Paths lists what a source reads, which no output may replace.
func (s Source) Paths() []string {
	paths := []string{s.Path}
	for _, paste := range s.Pastes {
		paths = append(paths, paste.Path)
	}
	return paths
}

// Files returns the input's path and the distinct paths of its pastes, all without standard input.
func (in *Input) Files() (input string, pasted []string) {
	paths := in.source.Paths()
	if paths[0] != Standard {
		input = paths[0]
	}
	pasted = slices.DeleteFunc(paths[1:], func(path string) bool { return path == Standard })
	slices.Sort(pasted)
	return input, slices.Compact(pasted)
}
