package gridfile

import (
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
	Population int64          `json:"population"`
	Density    float64        `json:"density"`
	Digest     string         `json:"digest"`
	Verified   bool           `json:"verified"` // every byte was checked, on request, and is good
	Topology   string         `json:"topology"`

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
	switch in.snapshot {
	case notSnapshot:
		t, facts, err := in.Load()
		if err != nil {
			return nil, err
		}
		return newReport(facts, t.Population(), t.Digest(), verify), nil
	case runFolder:
		return in.examineRun(verify)
	}
	header, file, err := in.snapshotHeader(verify)
	if err != nil {
		return nil, err
	}
	return in.snapshotReport(header, file, verify)
}

func (in *Input) readHeader(file string, verify bool) (snapfile.Header, error) {
	if verify {
		return snapfile.VerifyFile(in.source.FS, file)
	}
	return snapfile.Peek(in.source.FS, file)
}

func (in *Input) snapshotReport(header snapfile.Header, file string, verified bool) (*Report, error) {
	facts, err := in.snapshotFacts(header, file)
	if err != nil {
		return nil, err
	}
	return newReport(facts, header.Population, header.Digest, verified), nil
}

func newReport(facts Facts, population int64, digest string, verified bool) *Report {
	return &Report{
		Format: facts.Format, Width: facts.Width, Height: facts.Height, Torus: facts.Sizing != pattern.SizedToBox,
		Topology: facts.Topology(), Rule: facts.Rule.String(), Generation: facts.Generation, Population: population,
		Density: float64(population) / (float64(facts.Width) * float64(facts.Height)), Digest: digest, Verified: verified,
	}
}
