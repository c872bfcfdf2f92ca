package rundir

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/zeebo/xxh3"

	"github.com/lifebatch/lifebatch/internal/grid/chance"
	"github.com/lifebatch/lifebatch/internal/grid/edge"
	"github.com/lifebatch/lifebatch/internal/grid/plane"
	"github.com/lifebatch/lifebatch/internal/store/golly"
)

// An Origin is where a run began. It never changes.
type Origin struct {
	Width      int         `json:"width"` // on the plane, only a soup has a size
	Height     int         `json:"height"`
	Rule       string      `json:"rule"`
	Topology   string      `json:"topology,omitempty"` // Golly's suffix or [golly.Plane]; empty for a plain torus
	Generation int64       `json:"generation"`
	Population plane.Count `json:"population"`

	Chance *chance.Values `json:"chance,omitempty"`

	// A run begins with either a soup, or the cells of a file.
	Soup   *Soup  `json:"soup,omitempty"`
	Digest string `json:"digest,omitempty"`
	File   string `json:"file,omitempty"` // only for messages; empty for pastes alone, and for cells passed from Go

	HasPastes bool `json:"-"` // only for messages, and not stored

	// PlaneUntil is the first target of a pattern with no size, if a torus can act
	// as the infinite plane until then. Off the plane, the run is on that torus.
	PlaneUntil *int64 `json:"plane_until,omitempty"`

	Framing Framing `json:"framing,omitzero"` // only on the plane
}

// A Soup is the recipe for random cells.
type Soup struct {
	Density float64 `json:"density"`
	Seed    uint64  `json:"seed"`
}

// RunID marks the run's snapshots, so that a stranger among them is never
// resumed from or pruned. It is stored: the method here must never change.
func (o Origin) RunID() uint64 {
	cells := o.Digest
	if o.Soup != nil {
		cells = fmt.Sprintf("%x %d", o.Soup.Density, o.Soup.Seed)
	}
	if o.Topology != "" {
		cells += " " + o.Topology
	}
	if c := o.Chance; c != nil {
		cells += fmt.Sprintf(" %x %x %d", c.UpdateRate, c.Noise, c.Seed)
	}
	return xxh3.HashString(fmt.Sprintf("%d %d %s %d %s", o.Width, o.Height, o.Rule, o.Generation, cells)) | 1
}

func (o Origin) suffix() string { return cmp.Or(o.Topology, edge.Plain.Suffix(o.Width, o.Height)) }

func (o Origin) grid() string {
	if o.IsPlane() {
		return "the infinite plane"
	}
	return fmt.Sprintf("one of %dx%d", o.Width, o.Height)
}

// IsPlane reports whether the run is on the true plane.
func (o Origin) IsPlane() bool { return o.Topology == golly.Plane }

// IsPlaneAt reports whether the grid is the infinite plane, or stands for it, at a generation.
func (o Origin) IsPlaneAt(generation int64) bool {
	return o.IsPlane() || o.PlaneUntil != nil && generation <= *o.PlaneUntil
}

// Source names what the run began with.
func (o Origin) Source() string {
	if o.Soup != nil {
		return fmt.Sprintf("a soup of density %v and seed %d", o.Soup.Density, o.Soup.Seed)
	}
	return cmp.Or(o.File, "cells that were pasted, or passed from Go")
}

// Differences lists what makes other another run, as in "seed 1, not 2".
func (o Origin) Differences(other Origin) (list []string) {
	compare := func(name, own, theirs string) {
		// A soup and its chance share a seed, which is named once.
		if difference := fmt.Sprintf("%s %s, not %s", name, own, theirs); own != theirs && !slices.Contains(list, difference) {
			list = append(list, difference)
		}
	}
	if o.IsPlane() != other.IsPlane() {
		compare("as its grid", o.grid(), other.grid())
		return list
	}
	if o.IsPlane() && (o.Soup == nil) != (other.Soup == nil) {
		o.Width, o.Height = other.Width, other.Height // only the soup has one
	}
	compare("size", fmt.Sprintf("%dx%d", o.Width, o.Height), fmt.Sprintf("%dx%d", other.Width, other.Height))
	resized := len(list) > 0
	compare("rule", o.Rule, other.Rule)
	if o.Topology != other.Topology {
		compare("edges", o.suffix(), other.suffix())
	}
	own, theirs := cmp.Or(o.Chance, &chance.Values{UpdateRate: 1}), cmp.Or(other.Chance, &chance.Values{UpdateRate: 1})
	compare("update rate", fmt.Sprint(own.UpdateRate), fmt.Sprint(theirs.UpdateRate))
	compare("noise", fmt.Sprint(own.Noise), fmt.Sprint(theirs.Noise))
	if o.Chance != nil && other.Chance != nil {
		compare("seed", fmt.Sprint(own.Seed), fmt.Sprint(theirs.Seed))
	}
	switch {
	case o.Soup != nil && other.Soup != nil:
		compare("soup density", fmt.Sprint(o.Soup.Density), fmt.Sprint(other.Soup.Density))
		compare("seed", fmt.Sprint(o.Soup.Seed), fmt.Sprint(other.Soup.Seed))
	case o.Soup != nil || other.Soup != nil:
		list = append(list, fmt.Sprintf("as input %s, not %s", o.Source(), other.Source()))
	case o.Digest != other.Digest && !resized && other.File == "" && !other.HasPastes:
		list = append(list, "other cells at its start than these")
	case o.Digest != other.Digest && !resized && (o.File == "" || other.HasPastes):
		list = append(list, "other cells at its start than this input and these pastes give")
	case o.Digest != other.Digest && !resized:
		list = append(list, fmt.Sprintf("as input the cells that %s had then, not those that %s has now", o.File, other.File))
	default:
		compare("input generation", fmt.Sprint(o.Generation), fmt.Sprint(other.Generation))
	}
	return list
}
