package job

import (
	"context"
	"errors"
	"fmt"
	"image"
	"maps"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/lifebatch/lifebatch/internal/base/memory"
	"github.com/lifebatch/lifebatch/internal/base/units"
	"github.com/lifebatch/lifebatch/internal/grid/cells"
	"github.com/lifebatch/lifebatch/internal/grid/plane"
	"github.com/lifebatch/lifebatch/internal/reference/naive"
	"github.com/lifebatch/lifebatch/internal/reference/planetest"
	"github.com/lifebatch/lifebatch/internal/reference/tiletest"
	"github.com/lifebatch/lifebatch/internal/store/atomicfile"
	"github.com/lifebatch/lifebatch/internal/store/vfs/vfstest"
)

const (
	framesDir    = "/frames/"
	arrayPath    = framesDir + "all.npy"
	numberedPath = framesDir + "f%03d.rle"
)

func withFrames(request Request, path string, every int64) Request {
	request.Frames, request.FramesEvery = path, every
	return request
}

func framesAmong(files map[string]string) map[string]string {
	files = maps.Clone(files)
	maps.DeleteFunc(files, func(path, _ string) bool {
		_, isDraft := atomicfile.DraftOf(filepath.Base(path))
		return isDraft || !strings.HasPrefix(path, framesDir)
	})
	return files
}

// wantArray spells out the file for the generations up to end. It asks for them in order.
func wantArray(end, every int64, region image.Rectangle, at func(generation int64) (alive func(x, y int) bool)) string {
	var cells []byte
	for generation := range end + 1 {
		if alive := at(generation); generation%every == 0 || generation == end {
			for y := region.Min.Y; y < region.Max.Y; y++ {
				for x := region.Min.X; x < region.Max.X; x++ {
					if cells = append(cells, 0); alive(x, y) {
						cells[len(cells)-1] = 1
					}
				}
			}
		}
	}
	text := fmt.Sprintf("{'descr': '|u1', 'fortran_order': False, 'shape': (%d, %d, %d), }", len(cells)/region.Dx()/region.Dy(), region.Dy(), region.Dx())
	return fmt.Sprintf("\x93NUMPY\x01\x00v\x00%-117s\n%s", text, cells)
}

func TestFramesOfATorusAreTheNaiveStepper(t *testing.T) {
	t.Parallel()
	random := rand.New(rand.NewPCG(18, 1))
	for i := range 60 {
		width, height, every := 2+random.IntN(140), 2+random.IntN(30), 1+random.Int64N(1<<random.IntN(7))
		request := withFrames(soupRun(random.Int64N(400)), arrayPath, every)
		request.SnapshotEvery, request.Dense = 150, new(false)
		source := &request.Start.Source
		switch i % 6 {
		case 0:
			source.Edges = tiletest.RandomEdges(random, width, height)
		case 1:
			source.Rule, request.To = new(tiletest.RandomRule(random)), new(*request.To%40)
		case 2:
			width, height, request.Engine.Hashlife = 64, 64, true
		case 3:
			width, height, request.UntilStable = 2+width%12, 2+height%12, new(true)
		case 4:
			width, height = 2+width%12, 2+height%12 // it soon jumps
		}
		source.Size, request.Start.Soup.Seed = units.Size{Width: width, Height: height}, uint64(i)
		torus, region := tiletest.Soup(width, height, 0.4, uint64(i)), image.Rect(0, 0, width, height)
		if source.Rule != nil {
			torus.SetRule(*source.Rule)
		}
		if source.Edges != "" {
			torus = tiletest.WithEdges(torus, source.Edges)
		} else if random.IntN(2) == 0 {
			region = image.Rect(0, 0, 1+random.IntN(width), 1+random.IntN(height)).Add(image.Pt(random.IntN(2*width)-width, random.IntN(2*height)-height))
			request.Region = region
		}

		fsys, board := newDisk(), naive.From(torus)
		got := run(fsys, request).mustEnd(t, 0, "")
		want := wantArray(got.Generation, every, region, func(int64) func(x, y int) bool {
			board.CopyTo(torus)
			board.Step(1)
			return func(x, y int) bool { return torus.Alive((x+width)%width, (y+height)%height) }
		})
		if fsys.Files()[arrayPath] != want {
			t.Fatalf("case %d, %+v, every %d, region %v: the frames are wrong", i, *source, every, region)
		}
	}
}

func TestFramesOfThePlaneAreTheNaiveStepper(t *testing.T) {
	// The R-pentomino lies about the origin, and its frame for 30 generations is 63x63.
	for name, c := range map[string]struct {
		region, cells image.Rectangle
		change        func(*Request)
	}{
		"the frame":    {cells: image.Rect(-31, -31, 32, 32)},
		"in the frame": {region: image.Rect(-6, -3, 9, 2), cells: image.Rect(-6, -3, 9, 2)},
		"on the plane": {region: image.Rect(-70, -4, 2, 9), cells: image.Rect(-70, -4, 2, 9)},
		"--plane":      {image.Rect(0, 0, 9, 9), image.Rect(0, 0, 9, 9), func(r *Request) { r.Start.Source.Plane = true }},
		"Hashlife":     {cells: image.Rect(-31, -31, 32, 32), change: func(r *Request) { r.Dense, r.Engine.Hashlife = new(false), true }},
		"until stable": {image.Rect(-70, -4, 2, 9), image.Rect(-70, -4, 2, 9), func(r *Request) { r.UntilStable = new(true) }},
	} {
		fsys, request := newDisk(), withFrames(planeRunOf(t, "#CXRLE Pos=-1,-1\nx = 3, y = 3\nb2o$2o$bo!", 30), arrayPath, 4)
		if request.Region = c.region; c.change != nil {
			c.change(&request)
		}
		run(fsys, request).mustEnd(t, 0, "")
		builder := plane.NewBuilder(0)
		builder.AddRun(0, -1, 2)
		builder.AddRun(-1, 0, 2)
		builder.AddRun(0, 1, 1)
		next := tiletest.Must(builder.Plane())
		want := wantArray(30, 4, c.cells, func(int64) func(x, y int) bool {
			p := next
			next, _ = planetest.Step(p, 1)
			return func(x, y int) bool { return p.Alive(int64(x), int64(y)) }
		})
		if got := fsys.Files()[arrayPath]; got != want {
			t.Errorf("%s: the frames are wrong: %.100q", name, got)
		}
	}
}

func TestFramesGoOnAsIfUnbroken(t *testing.T) {
	for _, path := range []string{arrayPath, numberedPath} {
		for name, base := range map[string]func(int64) Request{"torus": soupRun, "plane": planeSoupRun} {
			to := func(to int64) Request {
				request := withFrames(base(to), path, 4)
				request.Region = image.Rect(-3, -2, 9, 5)
				return request
			}
			fsys := newDisk()
			run(fsys, to(0)).mustEnd(t, 0, "")
			for _, target := range []int64{13, 13, 24, 24, 35} {
				runUnbroken(t, to(target)).check(t, fmt.Sprint(name, " ", path, " extended to ", target), fsys, run(fsys, resume(target)))
			}
			for _, target := range []int64{31, 35, 50} {
				damaged := fsys.Crash(vfstest.Kill)
				damaged.Put(snapshotPath(t, damaged, 35), "damage")
				runUnbroken(t, to(target)).check(t, fmt.Sprint(name, " ", path, " fell back, to ", target), damaged, run(damaged, resume(target)))
			}
		}
	}
}

func TestStoppedEndlessRunHasALastFrameUntilItGoesOn(t *testing.T) {
	for _, path := range []string{arrayPath, numberedPath} {
		fsys, request := newDisk(), withFrames(soupRun(13), path, 4)
		run(fsys, request).mustEnd(t, 0, "")
		want := framesAmong(fsys.Files())
		request.To, request.Force = nil, true
		ctx, cancel := context.WithCancelCause(context.Background())
		cancel(errors.New("a test"))
		if runRanks(t, ctx, 1, fsys, request).mustEnd(t, 75, "generation 13"); !maps.Equal(framesAmong(fsys.Files()), want) {
			t.Errorf("%s lacks the last frame", path)
		}
		runUnbroken(t, withFrames(soupRun(30), path, 4)).check(t, path, fsys, run(fsys, resume(30)))
	}
}

func TestFramesThatBeginLateSurviveAFallBack(t *testing.T) {
	fsys := newDisk()
	first := soupRun(13)
	first.Keep = 9
	run(fsys, first).mustEnd(t, 0, "")
	run(fsys, withFrames(resume(17), numberedPath, 4)).mustEnd(t, 0, "the frames start at generation 13")
	want := framesAmong(fsys.Files())
	if names := slices.Sorted(maps.Keys(want)); !slices.Equal(names, []string{"/frames/f013.rle", "/frames/f016.rle", "/frames/f017.rle", "/frames/notes.txt"}) {
		t.Fatalf("the files are %v", names)
	}
	fsys.Put(snapshotPath(t, fsys, 13), "damage")
	fsys.Put(snapshotPath(t, fsys, 17), "damage")
	if run(fsys, resume(17)).mustEnd(t, 0, "from generation 10"); !maps.Equal(framesAmong(fsys.Files()), want) {
		t.Error("the frames differ")
	}
}

func TestFramesThatCannotGoOnAreRefusedAndLeftAlone(t *testing.T) {
	other := withFrames(soupRun(22), arrayPath, 4)
	longer := runUnbroken(t, withFrames(soupRun(40), arrayPath, 4)).files[arrayPath]
	other.Start.Soup.Seed++
	for mention, change := range map[string]func(*vfstest.FS, *Request){
		"--frames-every 4, not 5":       func(_ *vfstest.FS, r *Request) { r.FramesEvery = 5 },
		"other cells":                   func(_ *vfstest.FS, r *Request) { r.Region = image.Rect(0, 0, 5, 5) },
		"has only 0 of the run's 6":     func(fsys *vfstest.FS, _ *Request) { _ = fsys.Remove(arrayPath) },
		"has only 2 of the run's 6":     func(fsys *vfstest.FS, _ *Request) { fsys.Put(arrayPath, longer[:1000]) },
		"a copy of its folder":          func(fsys *vfstest.FS, _ *Request) { fsys.Put(arrayPath, longer) },
		"does not hold this run's":      func(fsys *vfstest.FS, _ *Request) { fsys.Put(arrayPath, runUnbroken(t, other).files[arrayPath]) },
		"--force to replace it":         func(fsys *vfstest.FS, r *Request) { r.Frames = framesDir + "b.npy"; fsys.Put(r.Frames, longer) },
		"-o and --frames both":          func(_ *vfstest.FS, r *Request) { r.Out = arrayPath },
		"would write 250000000001 fram": func(_ *vfstest.FS, r *Request) { r.To, r.NoStats = new(int64(1e12)), true },
	} {
		fsys, request := newDisk(), resume(30)
		run(fsys, withFrames(soupRun(22), arrayPath, 4)).mustEnd(t, 0, "")
		change(fsys, &request)
		before := fsys.Files()
		if run(fsys, request).mustEnd(t, 2, mention); !maps.Equal(fsys.Files(), before) {
			t.Errorf("%s: files were changed", mention)
		}
	}
}

func TestFramesThatAreTooLargeAreRefused(t *testing.T) {
	request := withFrames(planeSoupRun(1), numberedPath, 1)
	request.Region = image.Rect(0, 0, 1e6, 1e6)
	run(newDisk(), request).mustEnd(t, 2, "each frame would have 1000000x1000000 cells")

	request.Start.Source.Plane, request.Start.Soup.Density = false, 0
	request.Start.Source.Size, request.Region = units.Size{Width: 8192, Height: 8192}, image.Rect(1, 1, 8192, 8192)
	defer memory.ShareAmong(1)
	for share := 2; memory.Limit() >= 2*cells.Footprint(8191, 8191); share += 1 + share/4 {
		memory.ShareAmong(share)
	}
	run(newDisk(), request).mustEnd(t, 2, "--region needs a copy of its cells")
}

func TestFramesAreRefusedUnderMPI(t *testing.T) {
	runRanks(t, context.Background(), 2, newDisk(), withFrames(soupRun(9), arrayPath, 1)).mustEnd(t, 2, "--frames does not work under MPI")
}
