package gridfile

import (
	"github.com/lifebatch/lifebatch/internal/grid/chance"
	"github.com/lifebatch/lifebatch/internal/grid/frame"
	"github.com/lifebatch/lifebatch/internal/grid/plane"
	"github.com/lifebatch/lifebatch/internal/store/snapfile"
	"github.com/lifebatch/lifebatch/snapshot/pattern"
)

// A Report is what the info command tells. Scripts depend on its keys.
type Report struct {
	Format     pattern.Format `json:"format"`
	Width      int            `json:"width"`
	Height     int            `json:"height"`
	Torus      bool           `json:"torus"` // false for a pattern's own box
	Rule       string         `json:"rule"`
	Generation int64          `json:"generation"`
	Population plane.Count    `json:"population"`
	Density    float64        `json:"density"`
	Digest     string         `json:"digest,omitempty"` // a run has none before its first snapshot
	Verified   bool           `json:"verified"`         // every byte was checked, on request, and is good
	Topology   string         `json:"topology"`
	Box        *Box           `json:"box,omitempty"` // only on the plane

	*chance.Values // only with chance

	Run *RunReport `json:"run,omitempty"`
}

// Examine describes a source. It reads all of a pattern, but only the header of
// a snapshot unless told to verify. A run that fails verification, but has a
// good snapshot, gives both a report and an error.
func Examine(source Source, verify bool) (*Report, error) {
	in, err := Open(source)
	if err != nil {
		return nil, err
	}
	defer in.Close()
	if err := in.source.checkPlane(); err != nil {
		return nil, err
	}
	switch in.snapshot {
	case notSnapshot:
		return in.examineCells(verify)
	case runFolder:
		return in.examineRun(verify)
	}
	header, file, err := in.snapshotHeader(verify)
	if err != nil {
		return nil, err
	}
	return in.snapshotReport(header, file, verify)
}

// examineCells reads the whole input.
func (in *Input) examineCells(verified bool) (*Report, error) {
	grid, facts, err := in.LoadGrid()
	if err != nil {
		return nil, err
	} else if t := grid.Torus; t != nil {
		return newReport(facts, plane.Count{Low: uint64(t.Population())}, t.Digest(), verified), nil
	}
	report := newReport(facts, grid.Plane.Population(), frame.Digest(grid.Plane, frame.Of(grid.Plane, grid.Frame)), verified)
	report.Box = new(Box(grid.Plane.Box()))
	return report, nil
}

func (in *Input) readHeader(file string, verify bool) (snapfile.Header, error) {
	if verify {
		return snapfile.VerifyFile(in.source.FS, file)
	}
	return snapfile.Peek(in.source.FS, file)
}

func (in *Input) snapshotReport(header snapfile.Header, file string, verified bool) (*Report, error) {
	// The header of the plane has no digest for a frame, and flags may change what the cells become.
	if header.IsPlane() && (frame.HasGridDigest(frame.Round(header.Plane.Box, header.Plane.Frame)) || in.source.asksForGrid()) ||
		!header.IsPlane() && in.source.asksForPlane() {
		only := *in
		if only.Silence(); in.snapshot == runFolder {
			only.snapshot, only.source.Path = snapshotFile, file
		}
		return only.examineCells(verified)
	}
	facts, err := in.snapshotFacts(header, file)
	if err != nil {
		return nil, err
	}
	report := newReport(facts, populationOf(header), header.Digest, verified)
	if header.IsPlane() {
		report.Box = new(Box(header.Plane.Box))
	}
	return report, nil
}

func populationOf(header snapfile.Header) plane.Count {
	if header.IsPlane() {
		return header.Plane.Population
	}
	return plane.Count{Low: uint64(header.Population)}
}

func newReport(facts Facts, population plane.Count, digest string, verified bool) *Report {
	return &Report{
		Format: facts.Format, Width: facts.Width, Height: facts.Height, Torus: facts.Sizing != pattern.SizedToBox,
		Topology: facts.Topology(), Rule: facts.Rule.String(), Generation: facts.Generation, Population: population,
		Density: population.Float64() / (float64(facts.Width) * float64(facts.Height)), Digest: digest, Verified: verified,
		Values: facts.Chance.Values(),
	}
}
