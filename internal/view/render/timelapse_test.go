package render

import (
	"bytes"
	"fmt"
	"image"
	"image/gif"
	"io"
	"testing"

	"github.com/lifebatch/lifebatch/internal/base/progress"
	"github.com/lifebatch/lifebatch/internal/store/rundir"
	"github.com/lifebatch/lifebatch/internal/store/snapfile"
	"github.com/lifebatch/lifebatch/internal/store/vfs/vfstest"
	"github.com/lifebatch/lifebatch/internal/view/raster"
	"github.com/lifebatch/lifebatch/internal/view/scene"
	"github.com/lifebatch/lifebatch/tile"
	"github.com/lifebatch/lifebatch/worker"
)

func TestATimeLapseIsTheAnimationOfItsSnapshots(t *testing.T) {
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	soup := func() *tile.Torus {
		torus, err := tile.New(90, 70)
		check(err)
		check(torus.FillSoup(0.4, 1))
		return torus
	}
	fsys, torus := vfstest.New(), soup()
	for generation := int64(0); generation <= 40; generation += 10 {
		check(worker.Run(t.Context(), torus, generation, worker.Options{}))
		check(snapfile.Save(fsys, fmt.Sprintf("/gen-%019d.life.zst", generation), torus))
	}
	kept, err := rundir.Kept(fsys, "/", t.Errorf)
	check(err)
	check(fsys.Remove(kept[4].Path)) // as a run prunes

	for _, options := range []Options{{}, {Scale: raster.Scale{Cells: 4, Dots: 1}, FPS: 2}, {Region: image.Rect(80, 5, 100, 25)}, {Crop: true}} {
		options.Progress = progress.New(io.Discard)
		lapse, err := NewTimeLapse(t.Context(), fsys, kept, options)
		check(err)
		var got, want bytes.Buffer
		check(lapse.Encode(t.Context(), &got))

		options.Animated, options.Timeline = true, Timeline{0, 30, 10}
		cells := scene.OfTorus(soup(), worker.Options{})
		picture, err := Draw(t.Context(), cells, options)
		cells.Close()
		check(err)
		check(picture.Encode(&want))
		if !bytes.Equal(got.Bytes(), want.Bytes()) {
			t.Errorf("%v differs from %v", lapse, picture)
		}
		if decoded, err := gif.DecodeAll(&got); err != nil || len(decoded.Image) != 4 {
			t.Errorf("%v: %v", lapse, err)
		}
	}
}
