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
	pace.Lasting = true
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

func TestForecastIsNeverWrongTenfold(t *testing.T) {
	for name, c := range map[string]struct {
		target  float64
		countAt func(seconds float64) float64
		due     bool // a forecast, at nine tenths of the way
	}{
		"steady":         {1e5, func(s float64) float64 { return 100 * s }, true},
		"slow steps":     {50, func(s float64) float64 { return s / 20 }, true},
		"with pauses":    {1e5, func(s float64) float64 { return 100 * (70*math.Floor(s/100) + min(math.Mod(s, 100), 70)) }, true},
		"a settling one": {1e6, func(s float64) float64 { return 150*s + math.Exp(s/3) }, false},
		"a growing one":  {1e4, func(s float64) float64 { return 1000 * math.Cbrt(s) }, true},
	} {
		var total float64
		for c.countAt(total) < c.target {
			total += 0.25
		}
		began, shown := time.Now(), false
		pace := NewPace(0, began)
		for s := 0.25; s < 0.9*total; s += 0.25 {
			pace.Update(int64(c.countAt(s)), began.Add(time.Duration(s*float64(time.Second))))
			left, err := time.ParseDuration(strings.TrimSuffix(pace.Left(int64(c.target)), " left"))
			shown = err == nil
			if ratio := left.Seconds() / (total - s); shown && (ratio > 10 || ratio < 0.1) {
				t.Fatalf("%s: after %vs of %vs it said %v", name, s, total, left)
			}
		}
		if c.due && !shown {
			t.Errorf("%s: no forecast near the end", name)
		}
	}
}
