package pattern_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/lifebatch/lifebatch/snapshot/pattern"
	"github.com/lifebatch/lifebatch/tile"
)

func TestPairs(t *testing.T) {
	for _, c := range []struct {
		text          string
		width, height int
		want          string // the format and the cells, or part of the error
	}{
		{"4 2\n0 1\n4 2\n", 5, 3, "pairs 0,1 4,2"},
		{"4 2", 5, 3, "pairs 4,2"},
		{"x,y\r\n\"4\",\"2\"\r\n\r\n0, 1\r\n", 5, 3, "pairs 0,1 4,2"},
		{"# mine\n4.000e+00\t2.000e+00 # last\n0 1\n", 5, 3, "pairs 0,1 4,2"},
		{"row,col\n2,4,\n,\n1,0,\n", 5, 3, "pairs 0,1 4,2"},
		{"N/A,0\n4,2\n", 5, 3, "warned pairs 4,2"},
		{"4,2\n0,1\n#DIV/0!,0\n", 5, 3, `line 3: "#DIV/0!" is not a whole number`},
		{"10 11\n11 10\n", 12, 12, "pairs 11,10 10,11"},
		{"0 1\n1 0\n1 1\n", 2, 3, "matrix 1,0 0,1 0,2 1,2"},
		{"0 1\n1 0\n1 1\n", 0, 0, "matrix 1,0 0,1 0,2 1,2"},
		{"0 1\n1 0\n1 1\n", 5, 5, "warned pairs 1,0 0,1 1,1"},
		{"0 1\n1 0\n0 1\n", 5, 5, "whole torus of 2x3, not 5x5"},
		{"2 3\n0 1 0\n1 1 0\n", 3, 2, "matrix 1,0 0,1 1,1"},
		{"2 3\n0 1 0\n1 1 0\n", 5, 5, "whole torus of 3x2, not 5x5"},
		{"4 2\n0 1\n", 0, 0, "to read it as x y pairs, counted from the top left, give a size"},
		{"4 2\n5 1\n", 5, 3, "line 2: the cell 5 1 is outside the grid of 5x3"},
		{"4 2\n-1 1\n", 5, 3, "line 2: the cell -1 1 is outside"},
		{"4 2\n0 1\n1\n", 5, 3, `line 3: "1" is not a pair`},
		{"4 2\n0 1\n1 1.5\n", 5, 3, `line 3: "1.5" is not a whole number`},
		{"x,y\nn/a,2\n0,1\n", 5, 3, `line 2: "n/a" is not a whole number`},
		{"x,y\n,2\n0,1\n", 5, 3, `line 2: "" is not a whole number`},
		{"x y\n---\n1 1\n1 1\n", 5, 3, "pairs 1,1"},
		{"x,y\n", 5, 3, "pairs"},
		{"(4, 2)\n(0, 1)\n", 5, 3, "pairs 0,1 4,2"},
		{"(1, 1)", 5, 3, "pairs 1,1"},
		{"Live cells (row, col):\n(y, x)\n( 2 , 4 )\n( 1 , 0 )\n", 5, 3, "pairs 0,1 4,2"},
		{"cells = {(4, 2), (0, 1)}  # mine\n", 5, 3, "pairs 0,1 4,2"},
		{"[\n  [4, 2],\n  [0, 1]\n]\n", 5, 3, "pairs 0,1 4,2"},
		{"[[4 2]\n [0 1]]\n", 5, 3, "pairs 0,1 4,2"},
		{"array([[4, 2],\n       [0, 1]], dtype=int32)\n", 5, 3, "pairs 0,1 4,2"},
		{"[[0, 1], [1, 0]]", 2, 2, "matrix 1,0 0,1"},
		{"(2, 3)\n0 1 0\n1 1 0\n", 3, 2, "matrix 1,0 0,1 1,1"},
		{"(4, 2)\n(0, 1)\n", 0, 0, "to read it as x y pairs, counted from the top left, give a size"},
		{"[(4, 2), (0, 1), (1, 1", 5, 3, `line 1: "1, 1" is not a pair of numbers in brackets`},
		{"[[4, 2], [0, 1], ..., [1, 1]]", 5, 3, `is not a pair`},
		{"(4, 2)\n(0, 1, 1)\n", 5, 3, `line 2: "0, 1, 1" is not a pair`},
		{"(4, 2)\ndone\n", 5, 3, `line 2: "done" is not a pair`},
		{"(array([4, 0]), array([2, 1]))\n", 5, 3, "the format is not recognised"},
	} {
		var got string
		torus, info, err := pattern.Read(strings.NewReader(c.text), pattern.Options{Width: c.width, Height: c.height, Warn: func(error) { got = "warned " }})
		if err != nil {
			if !errors.Is(err, pattern.ErrInvalid) || !strings.Contains(err.Error(), c.want) {
				t.Errorf("%q: %v, want %s", c.text, err, c.want)
			}
			continue
		}
		got += string(info.Format)
		for x, y := range torus.Cells(0, 0, torus.Width(), torus.Height()) {
			got += fmt.Sprintf(" %d,%d", x, y)
		}
		if got != c.want {
			t.Errorf("%q: %s, want %s", c.text, got, c.want)
		}
	}
}

// A list means the same when it is written plainly. A size never turns what is a matrix of
// that size into a list, and no list is read without one.
func FuzzPairs(f *testing.F) {
	for _, text := range []string{"4 2\n0 1\n", "x,y\n0,1\n1,1\n", "0;1\n1e0;7 # a\n", "2 2\n0 1\n1 0\n", "a = [(4, 2),\n (0, 1)]", "[[4,2],[0,1]]"} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		torus, info, err := pattern.Read(strings.NewReader(text), sized(9, 8))
		if err != nil && !errors.Is(err, pattern.ErrInvalid) && !errors.Is(err, tile.ErrSize) {
			t.Fatal(err)
		}
		if info.Format == pattern.Pairs {
			if again, _ := read(t, "x y\n"+liveCells(torus), sized(9, 8)); !again.Equal(torus) {
				t.Fatalf("%s came back as %s", liveCells(torus), liveCells(again))
			}
		}
		own, err := pattern.Inspect(strings.NewReader(text), pattern.Options{})
		if err != nil {
			return
		}
		withSize, _ := pattern.Inspect(strings.NewReader(text), sized(own.Width, own.Height))
		if own.Format == pattern.Pairs || withSize.Format == pattern.Pairs {
			t.Fatalf("%s became %s", own.Format, withSize.Format)
		}
	})
}
