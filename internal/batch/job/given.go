package job

import (
	"cmp"
	"encoding/hex"

	"github.com/lifebatch/lifebatch/internal/grid/cells"
	"github.com/lifebatch/lifebatch/internal/grid/plane"
	"github.com/lifebatch/lifebatch/internal/store/golly"
	"github.com/lifebatch/lifebatch/internal/store/gridfile"
	"github.com/lifebatch/lifebatch/internal/store/rundir"
	"github.com/lifebatch/lifebatch/tile"
)

// givenOrigin describes the cells that a Go program has passed. They stand for the
// folder's own origin if they are its soup, or one of its snapshots.
func givenOrigin(grid gridfile.Grid, plan rundir.Plan, folder *rundir.Folder) *origin {
	o := &origin{given: true}
	if t := grid.Torus; t != nil {
		o.Origin = rundir.Origin{
			Width: t.Width(), Height: t.Height(), Rule: t.Rule().String(), Generation: t.Generation(),
			Topology:   golly.SuffixUnlessPlain((*cells.Grid)(t).Topology(), t.Width(), t.Height()),
			Chance:     (*cells.Grid)(t).Chance().Values(),
			Population: plane.CountOf(t.Population()), Digest: t.Digest(),
		}
	} else {
		o.Rule, o.Generation = grid.Plane.Rule.String(), grid.Plane.Generation
		o.putOnPlane(grid, plan.To, false)
	}
	stored := folder.Settings()
	if stored == nil || stored.Origin.Rule != o.Rule || stored.Origin.Topology != o.Topology || stored.Origin.Chance.Describe() != o.Chance.Describe() ||
		!o.IsPlane() && (stored.Origin.Width != o.Width || stored.Origin.Height != o.Height) {
		return o
	}
	if o.Generation != stored.Origin.Generation {
		if h, err := folder.HeaderAt(o.Generation); err == nil && h.Digest == o.Digest {
			return &origin{Origin: stored.Origin}
		}
	} else if stored.Origin.Soup != nil && stored.Origin.Population == o.Population && soupDigest(stored.Origin) == o.Digest {
		o.Origin = stored.Origin
	}
	return o
}

// soupDigest makes a run's soup again. It returns "" if there is no memory for that.
func soupDigest(of rundir.Origin) string {
	o := &origin{Origin: of}
	if o.IsPlane() {
		soup, err := o.pattern()
		if err != nil {
			return ""
		}
		digest := soup.Digest()
		return hex.EncodeToString(digest[:])
	}
	soup, err := tile.New(o.Width, o.Height)
	if err != nil || cmp.Or(soup.SetEdges(cmp.Or(o.Topology, "wrap")), o.fill(soup)) != nil {
		return ""
	}
	return soup.Digest()
}
