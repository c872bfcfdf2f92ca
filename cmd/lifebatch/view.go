package main

import (
	"cmp"
	"fmt"
	"image"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/lifebatch/lifebatch/internal/base/exit"
	"github.com/lifebatch/lifebatch/internal/base/units"
	"github.com/lifebatch/lifebatch/internal/comm"
	"github.com/lifebatch/lifebatch/internal/grid/cells"
	"github.com/lifebatch/lifebatch/internal/grid/chance"
	"github.com/lifebatch/lifebatch/internal/grid/edge"
	"github.com/lifebatch/lifebatch/internal/grid/frame"
	"github.com/lifebatch/lifebatch/internal/store/gridfile"
	"github.com/lifebatch/lifebatch/internal/view/raster"
	"github.com/lifebatch/lifebatch/tile"
)

// viewFlags are what render and watch have in common.
type viewFlags struct {
	source sourceFlags
	engine engineFlags
	to     *int64
	every  int64
	fps    float64
	region region
	scale  raster.Scale
}

// addFraming declares the flags that say which cells are shown, and how large.
func (v *viewFlags) addFraming(flags *pflag.FlagSet) {
	flags.Var(offering(parsed(&v.region, parseRegion), "live"), "region", "show only the cells `X,Y,WxH`, counted from the top left, or with --plane in its coordinates; or live, for the box round the live cells")
	flags.Var(parsed(&v.scale, raster.ParseScale), "scale", "enlarge by a whole number `S`, such as 8, or reduce, as in 1/8 (default: to fit)")
}

// addSource declares the flags that say what is stepped, and how.
func (v *viewFlags) addSource(flags *pflag.FlagSet) {
	v.source.addFileFlags(flags)
	v.source.addSoupFlags(flags)
	v.engine.addWithHashlife(flags)
}

// A region is the value of --region: some cells, or the box round the live ones.
type region struct {
	cells image.Rectangle
	live  bool
}

func parseRegion(text string) (r region, err error) {
	if r.live = strings.EqualFold(text, "live"); !r.live {
		r.cells, err = raster.ParseRegion(text)
	}
	return r, err
}

// framesPerSecond returns a parser for --fps.
func framesPerSecond(least, most float64) func(string) (float64, error) {
	return func(text string) (float64, error) {
		if fps, err := strconv.ParseFloat(text, 64); err == nil && least <= fps && fps <= most {
			return fps, nil
		}
		return 0, fmt.Errorf("write a number from %v to %v", least, most)
	}
}

// fileOrSoup checks the arguments of a command that shows one or the other.
func (v *viewFlags) fileOrSoup(command *cobra.Command, args []string) error {
	if len(args) > 1 && command.Flag("out") != nil {
		return fmt.Errorf("%s takes one file; the picture goes after -o", command.Name())
	}
	if len(args) > 1 || len(args) == 0 && v.source.soup == nil && len(v.source.pastes) == 0 {
		return fmt.Errorf("%s takes one file, a run's folder, - for standard input, or --soup", command.Name())
	}
	return cmp.Or(v.source.checkPasteInput(args), v.source.checkSoup(strings.Join(args, "")))
}

// loadView returns the file's cells, or else the soup. See [gridfile.Source] for to.
func (a *app) loadView(args []string, source *sourceFlags, to *int64) (gridfile.Grid, gridfile.Facts, error) {
	if source.soup == nil || len(source.pastes) > 0 {
		file := a.fileSource(strings.Join(args, ""), source)
		file.To = to
		return gridfile.LoadGrid(file)
	}
	grid, err := a.makeSoup(source)
	return grid, gridfile.Facts{}, err
}

func (a *app) makeSoup(source *sourceFlags) (grid gridfile.Grid, err error) {
	flags, size := a.fileSource("", source), source.gridSize()
	topology := edge.Plain
	onPlane := source.plane || source.rule.bounds.IsPlane
	switch {
	case size == units.Size{}:
		err = errSoupNeedsSize
	case !onPlane:
		topology, err = flags.Topology(topology)
	case flags.Edges != "" && !source.rule.bounds.IsPlane:
		err = exit.Inputf("the infinite plane has no edges; give either --plane or those")
	}
	odds, oddsErr := source.chance.Over(chance.None)
	if onPlane {
		oddsErr = cmp.Or(oddsErr, odds.CheckPlane())
	}
	if err := cmp.Or(err, oddsErr); err != nil {
		return grid, err
	}
	t, err := newBand(comm.Solo{}, size.Width, size.Height, *cmp.Or(flags.Rule, new(tile.Life())), topology)
	if err == nil {
		err = cmp.Or((*cells.Grid)(t).SetChance(odds), t.FillSoup(*source.soup, source.seedOrDefault()))
	}
	if err != nil || !onPlane {
		return gridfile.Grid{Torus: t}, err
	}
	source.plane, grid.Frame = true, frame.Centred(size.Width, size.Height)
	grid.Plane, err = frame.ToPlane((*cells.Grid)(t), frame.ToImage(grid.Frame).Min)
	return grid, err
}
