package snapfile

import (
	"bytes"
	"cmp"
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/lifebatch/lifebatch/internal/comm"
	"github.com/lifebatch/lifebatch/internal/grid/edge"
	"github.com/lifebatch/lifebatch/internal/reference/tiletest"
	"github.com/lifebatch/lifebatch/tile"
)

func TestOldFilesOutliveNewVersions(t *testing.T) {
	data := saved(t, 67, 12, 1)
	if version := le.Uint32(data[SniffSize:]); version != 1 {
		t.Errorf("a torus under a B/S rule was written as version %d", version)
	}
	got, err := readHeader(bytes.NewReader(data), Version+1)
	if want := headerOf(soup(t, 67, 12, comm.Solo{}), 0); err != nil || got != want {
		t.Errorf("a later release reads %+v, %v; want %+v", got, err, want)
	}
}

func TestUnknownRuleIsNewer(t *testing.T) {
	h := headerOf(soup(t, 9, 9, comm.Solo{}), 0)
	fixed := bytes.TrimSuffix(h.payload(), []byte(h.Rule.String()))
	for _, rule := range []string{"R5,C0,M1,S34..58,B34..45,NM", "a rule of the future", "HighLife"} {
		_, err := Verify(bytes.NewReader(checkedFrame(headerMagic, slices.Concat(fixed, []byte(rule)))))
		if !errors.Is(err, ErrNewer) || errors.Is(err, ErrDamaged) || !strings.Contains(err.Error(), rule) {
			t.Errorf("%s: got %v", rule, err)
		}
	}
}

func TestOnlyOtherRulesAndEdgesNeedVersion2(t *testing.T) {
	for text, want := range map[string]uint32{
		"B036/S:wrap": 1, "Life:dead": 2, "Life:T9-2,9": 2, "B2-a/S12:wrap": 2, "B/SV:wrap": 2, "MAPAAD//w:S9": 2,
	} {
		notation, edges, _ := strings.Cut(text, ":")
		torus := soup(t, 9, 9, comm.Solo{})
		torus.SetRule(tiletest.Must(tile.ParseRule(notation)))
		var file bytes.Buffer
		if err := cmp.Or(torus.SetEdges(edges), Write(&file, torus)); err != nil {
			t.Fatal(err)
		}
		if version := le.Uint32(file.Bytes()[SniffSize:]); version != want {
			t.Errorf("%s was written as version %d", text, version)
		}
		if again, err := Read(&file); err != nil || again.Edges() != torus.Edges() || again.Rule() != torus.Rule() {
			t.Errorf("%s does not read back, or %v", text, err)
		}
	}
}

func TestUnknownPropertyIsNewer(t *testing.T) {
	h := headerOf(soup(t, 9, 9, comm.Solo{}), 0)
	h.Topology = edge.Dead
	fixed := bytes.TrimSuffix(h.payload(), []byte(h.properties()[0]))
	for _, line := range []string{"colour=red", "topology=X9,9", "topology=P8,8"} {
		if _, err := Verify(bytes.NewReader(checkedFrame(headerMagic, slices.Concat(fixed, []byte(line))))); !errors.Is(err, ErrNewer) {
			t.Errorf("%s: got %v", line, err)
		}
	}
}
