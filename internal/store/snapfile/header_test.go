package snapfile

import (
	"bytes"
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/lifebatch/lifebatch/internal/comm"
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
