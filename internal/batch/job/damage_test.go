package job

import (
	"fmt"
	"image"
	"iter"
	"maps"
	"strings"
	"testing"

	"github.com/lifebatch/lifebatch/internal/reference/tiletest"
	"github.com/lifebatch/lifebatch/internal/store/vfs/vfstest"
	"github.com/lifebatch/lifebatch/tile"
)

// A damage is a file with one bit flipped, or cut short.
type damage struct {
	at      int
	isCut   bool
	content string
}

func (d damage) String() string { return fmt.Sprintf("damage at byte %d (cut: %v)", d.at, d.isCut) }

// damages yields both kinds at every caseStride-th byte.
func damages(whole string) iter.Seq[damage] {
	return func(yield func(damage) bool) {
		for at := 0; at < len(whole); at += caseStride {
			flipped := whole[:at] + string([]byte{whole[at] ^ 1<<(at%8)}) + whole[at+1:]
			if !yield(damage{at, true, whole[:at]}) || !yield(damage{at, false, flipped}) {
				return
			}
		}
	}
}

// withEdgesAndRule needs format 2 of a snapshot, and format 3 of the settings.
func withEdgesAndRule(request Request) Request {
	request.Start.Source.Edges, request.Start.Source.Rule = "dead", new(tiletest.Must(tile.ParseRule("B3/S23-a4i")))
	return request
}

func TestDamagedSnapshotIsSetAsideAndFallenBackFrom(t *testing.T) {
	t.Parallel()
	for name, request := range map[string]Request{
		"a torus": soupRun(35), "the plane": planeRun(t, 35),
		"edges, a rule, chance and columns": withEdgesAndRule(withChance(withChanges(soupRun(35)))),
	} {
		sound := newDisk()
		run(sound, request).mustEnd(t, 0, "")
		request.To = new(int64(45))
		want, path := runUnbroken(t, request), snapshotPath(t, sound, 35)
		for d := range damages(sound.Files()[path]) {
			fsys := sound.Crash(vfstest.Kill)
			fsys.Put(path, d.content)
			got := runRanks(t, t.Context(), 1+d.at%2, fsys, resume(45)).mustEnd(t, 0, "falling back to the snapshot of generation 30")
			want.check(t, fmt.Sprint(name, ", ", d), fsys, got)
			if aside, exists := fsys.Files()[path+".damaged"]; !exists || aside != d.content {
				t.Fatalf("%s: %v was not set aside", name, d)
			}
		}
	}
}

func TestDamagedSettingsAreNeverMisread(t *testing.T) {
	const path = dir + "/lifebatch.json"
	for i, request := range []Request{soupRun(35), withFrames(soupRun(35), numberedPath, 20), withEdgesAndRule(withChance(withChanges(soupRun(35))))} {
		sound := newDisk()
		want := unbroken{run(sound, request).mustEnd(t, 0, "").result(), sound.Files()}
		whole := strings.TrimSpace(want.files[path])
		if !strings.Contains(whole, fmt.Sprintf(`"format": %d`, i+1)) {
			t.Fatalf("want format %d, got %s", i+1, whole)
		}
		for d := range damages(whole) {
			if !d.isCut && strings.EqualFold(d.content, whole) {
				continue // JSON's keys may be in either case
			}
			fsys := sound.Crash(vfstest.Kill)
			fsys.Put(path, d.content)
			run(fsys, Request{Dir: dir}).mustEnd(t, 3, "remove it and repeat")
		}
		if err := sound.Remove(path); err != nil {
			t.Fatal(err)
		}
		request.Force = request.Frames != "" // nothing says any more that they are the run's
		want.check(t, "without settings", sound, run(sound, request).mustEnd(t, 0, "already at generation 35"))
	}
}

// Outputs have no checksums, so a resumed run cannot see every flipped bit in them. But
// such damage must stay as it is, and any other must be mended, refused or warned of.
func TestDamageToOutputsNeverSpreadsInSilence(t *testing.T) {
	t.Parallel()
	frames := withFrames(soupRun(12), arrayPath, 4)
	frames.Region = image.Rect(0, 0, 8, 7)
	for _, c := range []struct {
		path    string
		request Request
		checked int // the bytes at the start in which all damage is seen
	}{
		{statsPath, soupRun(32), len("generation,population,density\n")},
		{statsPath, withChanges(soupRun(32)), len("generation,population,density,births,deaths\n")},
		{arrayPath, frames, 128 + 8*7},
	} {
		sound := newDisk()
		run(sound, c.request).mustEnd(t, 0, "")
		c.request.To = new(int64(41))
		want := runUnbroken(t, c.request)
		for d := range damages(sound.Files()[c.path]) {
			fsys := sound.Crash(vfstest.Kill)
			fsys.Put(c.path, d.content)
			before := fsys.Files()
			got := run(fsys, resume(41))
			after := fsys.Files()
			isUnseen := !d.isCut && d.at >= c.checked && strings.HasPrefix(after[c.path][c.checked:], d.content[c.checked:]) &&
				strings.HasSuffix(after[c.path], want.files[c.path][len(d.content):])
			switch {
			case got.err != nil:
				if got.mustEnd(t, 2, c.path); !maps.Equal(after, before) {
					t.Fatalf("%s, %v: a refusal changed the files", c.path, d)
				}
			case isUnseen, strings.Contains(got.notes, "warning: "+c.path):
				fsys.Put(c.path, want.files[c.path])
				fallthrough
			default:
				want.check(t, fmt.Sprint(c.path, ", ", d), fsys, got)
			}
		}
	}
}

func TestNumberedFramesAreMendedFromTheSnapshotOn(t *testing.T) {
	sound, want := newDisk(), runUnbroken(t, withFrames(soupRun(20), numberedPath, 4))
	run(sound, withFrames(soupRun(12), numberedPath, 4)).mustEnd(t, 0, "")
	const last, earlier = framesDir + "f012.rle", framesDir + "f004.rle"
	for d := range damages(sound.Files()[last]) {
		fsys := sound.Crash(vfstest.Kill)
		fsys.Put(last, d.content)
		want.check(t, d.String(), fsys, run(fsys, resume(20)))
	}
	if err := sound.Remove(earlier); err != nil {
		t.Fatal(err)
	}
	run(sound, resume(20)).mustEnd(t, 0, "1 of the 3 frames before generation 12 are missing")
}
