package rundir

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"path/filepath"
	"time"
	"unicode/utf8"

	"github.com/zeebo/xxh3"

	"github.com/lifebatch/lifebatch/internal/base/exit"
	"github.com/lifebatch/lifebatch/internal/grid/rule"
	"github.com/lifebatch/lifebatch/internal/store/atomicfile"
	"github.com/lifebatch/lifebatch/internal/store/vfs"
)

// These are the versions of the settings. Readers ignore keys that they do not
// know, so a new version is needed only for a key that must not be ignored, and
// only by the folders that have that key.
const (
	firstFormat    = 1
	outputsFormat  = 2 // an output is named in path_bytes, or the plan has frames
	topologyFormat = 3 // the origin has a topology, which may be the plane, a rule that is not B/S, or chance; or the statistics have more columns
	newestFormat   = topologyFormat
)

// ErrNoRun is matched by the error for a folder that has no settings.
var ErrNoRun = exit.Input(errors.New("holds no run"))

// Settings are all that a folder knows of its run, beyond the snapshots.
type Settings struct {
	Origin Origin `json:"origin"`
	Plan   Plan   `json:"plan"`
	// Saved tells a run that has lost its snapshots from one that has yet to make any.
	Saved bool `json:"saved"`
	// Verdict spares a repeated --until-stable from searching again.
	Verdict *Verdict `json:"verdict,omitempty"`

	// Input is the path of Origin.File, stored as Plan.Out is. See [Settings.InputPath].
	Input string `json:"input,omitempty"`
	// Pasted are the paths of the files that were pasted on the origin, stored likewise.
	Pasted []string `json:"pasted,omitempty"`

	// StatsEnd is the last row of Plan.Stats, if that is known to be short of the target.
	StatsEnd *int64 `json:"stats_end,omitempty"`
	// StatsShared is the generation up to which Plan.Stats has rows of another folder.
	StatsShared int64 `json:"stats_shared,omitempty"`
}

// LastStatsRow returns the latest generation for which the run may have written a row.
func (s *Settings) LastStatsRow() int64 {
	if s.StatsEnd != nil {
		return *s.StatsEnd
	}
	return s.Plan.Target()
}

// InputPath returns where the run's input is, or "" for a soup. If it has moved,
// or the folder does not say, the name that the first command gave has to do.
func (s *Settings) InputPath(fsys vfs.FS) string {
	if _, err := fsys.Stat(s.Input); s.Input != "" && err == nil {
		return s.Input
	}
	return s.Origin.File
}

// Start names what the run began with, and what it pasted on that.
func (s *Settings) Start() string {
	if len(s.Pasted) == 0 {
		return s.Origin.Source()
	}
	pastes := "pastes of " + filepath.Base(s.Pasted[0])
	if more := len(s.Pasted) - 1; more > 0 {
		pastes += fmt.Sprintf(" and %d more", more)
	}
	if s.Origin.File == "" {
		return pastes
	}
	return s.Origin.File + ", with " + pastes
}

// format returns the lowest version that can hold the settings.
func (s *Settings) format() int {
	if s.Origin.Topology != "" || !rule.IsBS(s.Origin.Rule) || s.Origin.Chance != nil || s.Plan.StatsColumns != "" {
		return topologyFormat
	}
	if !utf8.ValidString(s.Plan.Out) || !utf8.ValidString(s.Plan.Stats) || s.Plan.Frames.Path != "" {
		return outputsFormat
	}
	return firstFormat
}

// A Plan is what a run is to do. Each command may change it.
type Plan struct {
	To               *int64        `json:"to,omitempty"` // nil runs until stopped
	UntilStable      bool          `json:"until_stable,omitempty"`
	Dense            bool          `json:"dense,omitempty"`
	Hashlife         bool          `json:"hashlife,omitempty"`
	SnapshotInterval time.Duration `json:"snapshot_interval_ns"`
	SnapshotEvery    int64         `json:"snapshot_every,omitempty"`
	Keep             int64         `json:"keep"` // or KeepAll

	SnapshotsPerDecade int `json:"snapshots_per_decade,omitempty"` // if set, in place of SnapshotEvery

	// Out and Stats are stored relative to the folder if they are inside it,
	// so that they move with it, and are otherwise absolute.
	Out    string `json:"out,omitempty"`
	Format string `json:"format,omitempty"`
	Stats  string `json:"stats,omitempty"`
	Force  bool   `json:"force,omitempty"` // for Out

	Variable string `json:"variable,omitempty"` // the name of the input's matrix, which a MAT file in Out keeps

	StatsEvery     int64  `json:"stats_every,omitempty"`
	StatsPerDecade int    `json:"stats_per_decade,omitempty"` // if set, in place of StatsEvery
	StatsColumns   string `json:"stats_columns,omitempty"`

	Frames Frames `json:"frames,omitzero"`
}

// Target returns the generation at which stepping ends.
func (p Plan) Target() int64 {
	if p.To == nil {
		return math.MaxInt64
	}
	return *p.To
}

// Endless reports whether only being stopped can end the run.
func (p Plan) Endless() bool { return p.To == nil && !p.UntilStable }

// KeepAll is the value of [Plan.Keep] that prunes nothing.
const KeepAll = -1

// A Verdict is how a search for stability ended.
type Verdict struct {
	Generation int64 `json:"generation"` // the first that recurs, or else the limit
	Period     int64 `json:"period"`     // 0 if none had recurred
}

// settingsFile is the stored form. The checksum is of the settings without
// white space, so it does not depend on which fields a release knows.
type settingsFile struct {
	Format   int             `json:"format"`
	Settings json.RawMessage `json:"settings"`
	Checksum string          `json:"checksum"`
}

func (f settingsFile) checksum() string {
	var compact bytes.Buffer
	if json.Compact(&compact, f.Settings) != nil {
		return "none"
	}
	return fmt.Sprintf("%016x", xxh3.HashSeed(compact.Bytes(), uint64(f.Format)))
}

func (s Settings) encode(dir string) ([]byte, error) {
	s.mapPaths(func(path string) string { return storedPath(dir, path) })
	settings, err := json.Marshal(s)
	if err != nil {
		return nil, err
	}
	file := settingsFile{Format: s.format(), Settings: settings}
	file.Checksum = file.checksum()
	text, err := json.MarshalIndent(file, "", "  ")
	return append(text, '\n'), err
}

// ReadSettings needs no lock.
func ReadSettings(fsys vfs.FS, dir string) (*Settings, error) {
	path := filepath.Join(dir, settingsName)
	text, err := readIfPlausible(fsys, path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%s %w: it has no %s", dir, ErrNoRun, settingsName)
	} else if err != nil {
		return nil, err
	}

	var file settingsFile
	var s Settings
	sound := json.Unmarshal(text, &file) == nil && file.Checksum == file.checksum()
	if sound && file.Format > newestFormat {
		return nil, exit.Inputf("%s is of a newer format: version %d, and this lifebatch reads up to %d; use a newer lifebatch", path, file.Format, newestFormat)
	}
	if !sound || json.Unmarshal(file.Settings, &s) != nil || !s.Plan.valid() {
		return nil, exit.Mark(exit.ErrDamaged, fmt.Errorf("%s is damaged or was edited; remove it and repeat the original run command, which will find the snapshots", path))
	}
	s.mapPaths(func(stored string) string { return usablePath(dir, stored) })
	return &s, nil
}

// readIfPlausible takes a file that cannot be settings for empty, rather than fill
// the memory with it, or wait for a pipe.
func readIfPlausible(fsys vfs.FS, path string) ([]byte, error) {
	const longest = 64 << 20 // room for the paths of as many pastes as a command line holds
	if info, err := fsys.Stat(path); err != nil || info.Size() > longest || atomicfile.IsStream(info) {
		return nil, err
	}
	return vfs.ReadFile(fsys, path, longest)
}

func (p Plan) valid() bool {
	return p.SnapshotInterval > 0 && (p.Keep > 0 || p.Keep == KeepAll) && p.Frames.valid() &&
		min(p.SnapshotEvery, int64(p.SnapshotsPerDecade), p.StatsEvery, int64(p.StatsPerDecade)) >= 0 && (p.To == nil || *p.To >= 0)
}
