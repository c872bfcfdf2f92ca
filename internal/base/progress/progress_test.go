package progress

import (
	"math"
	"strings"
	"testing"
	"time"
)

func TestTerminalLineIsRedrawnAndMakesWayForNotes(t *testing.T) {
	var out strings.Builder
	line := &Line{out: &out, width: func() int { return 11 }}
	line.draw("longer than the terminal")
	line.draw("short")
	line.Notef("a %s", "\x1bnote")
	line.draw("again")
	line.Show(func() string { return "again" })()
	want := "\rlonger tha" + "\rshort     " + "\r          \r" + `a \x1bnote` + "\n" + "\ragain"
	if got := out.String(); !strings.HasPrefix(got, want) || !strings.HasSuffix(got, "\r     \r") {
		t.Errorf("got %q, want %q and then an erasure", got, want)
	}
}

func TestLogGetsPlainLines(t *testing.T) {
	var out strings.Builder
	line := New(&out)
	line.draw("one")
	line.draw("two")
	if got := out.String(); got != "one\ntwo\n" {
		t.Errorf("got %q", got)
	}
}

func TestPaceFollowsARunThatSpeedsUp(t *testing.T) {
	now := time.Now()
	pace := NewPace(1000, now)
	if got := pace.Left(2000); got != "time left unknown" {
		t.Errorf("at the start: %s", got)
	}
	if rate := pace.Update(1100, now.Add(10*time.Second)); rate != 10 || pace.Left(2000) != "1m30s left" || pace.Left(1e18) != "over a year left" {
		t.Errorf("got %v a second, and %s", rate, pace.Left(2000))
	}
	if rate := pace.Update(61100, now.Add(70*time.Second)); math.Abs(rate-1000) > 1 {
		t.Errorf("a minute at 1000 a second gave %v", rate)
	}
}
