package rundir

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

// mapPaths changes each path that the run may open.
func (s *Settings) mapPaths(change func(string) string) {
	for _, path := range []*string{&s.Input, &s.Plan.Out, &s.Plan.Stats, &s.Plan.Frames.Path} {
		if *path != "" {
			*path = change(*path)
		}
	}
	s.Pasted = slices.Clone(s.Pasted) // copies of the settings share it
	for i, path := range s.Pasted {
		s.Pasted[i] = change(path)
	}
}

func storedPath(dir, path string) string {
	path = absolute(path)
	if inside, err := filepath.Rel(absolute(dir), path); err == nil && filepath.IsLocal(inside) {
		return filepath.ToSlash(inside)
	}
	return path
}

func usablePath(dir, stored string) string {
	if filepath.IsAbs(stored) {
		return stored
	}
	return filepath.Join(dir, stored)
}

// absolute asks the disk where ".." leads. [filepath.Abs] only drops the name
// before it, which is wrong if that name is a link.
func absolute(path string) string {
	const separator = string(filepath.Separator)
	if up := strings.LastIndex(separator+path, separator+".."+separator); up >= 0 {
		start, rest := path[:up+len("..")], path[up+len(".."):]
		if current, err := os.Getwd(); err == nil && !filepath.IsAbs(start) {
			start = current + separator + start
		}
		if resolved, err := filepath.EvalSymlinks(start); err == nil {
			path = resolved + rest
		}
	}
	if whole, err := filepath.Abs(path); err == nil {
		return whole
	}
	return path
}

// settingsJSON is the JSON form of [Settings]. A JSON string cannot hold a path
// that is not UTF-8, so such a path is repeated in base64.
type settingsJSON struct {
	plainSettings
	PathBytes map[string][]byte `json:"path_bytes,omitempty"`
}

type plainSettings Settings // without the methods

// pathsByKey lists the paths under their keys in path_bytes.
func (s *Settings) pathsByKey() map[string]*string {
	paths := map[string]*string{"file": &s.Origin.File, "input": &s.Input, "out": &s.Plan.Out, "stats": &s.Plan.Stats, "frames": &s.Plan.Frames.Path}
	for i := range s.Pasted {
		paths["pasted_"+strconv.Itoa(i)] = &s.Pasted[i]
	}
	return paths
}

func (s *Settings) pathBytes() map[string][]byte {
	raw := map[string][]byte{}
	for key, path := range s.pathsByKey() {
		if !utf8.ValidString(*path) {
			raw[key] = []byte(*path)
		}
	}
	return raw
}

func (s Settings) MarshalJSON() ([]byte, error) {
	return json.Marshal(settingsJSON{plainSettings(s), s.pathBytes()})
}

func (s *Settings) UnmarshalJSON(text []byte) error {
	var stored settingsJSON
	if err := json.Unmarshal(text, &stored); err != nil {
		return err
	}
	*s = Settings(stored.plainSettings)
	for key, path := range s.pathsByKey() {
		if raw, ok := stored.PathBytes[key]; ok {
			*path = string(raw)
		}
	}
	return nil
}
