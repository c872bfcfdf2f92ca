package chart

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/text"
)

type axis struct {
	label    string
	log      bool
	fromZero bool // unless it is logarithmic
	whole    bool // no tick between whole numbers
	atPoints bool // ticks where the data is, such as at 1, 2, 4 and 8

	names []string // of the places 1, 2, 3 ..., if the axis is of things and not of numbers
}

func (a axis) shows(value float64) bool { return !a.log || value > 0 }

// place returns a measure that is linear along the axis.
func (a axis) place(value float64) float64 {
	if a.log {
		return math.Log10(value)
	}
	return value
}

func (a axis) valueAt(place float64) float64 {
	if a.log {
		return math.Pow(10, place)
	}
	return place
}

// fit sets up gonum's axis to show some values, of which there is at least one.
// The ticks are chosen here because gonum's logarithmic ones leave a range
// inside one decade without any label.
func (a axis) fit(target *plot.Axis, values []float64) {
	values = slices.Compact(slices.Sorted(slices.Values(values)))
	low, high := a.place(values[0]), a.place(values[len(values)-1])
	if a.fromZero && !a.log {
		low = 0
	}
	margin := (high - low) * 0.04
	if margin <= max(math.Abs(high)*1e-12, 1e-100) {
		margin = max(math.Abs(high)/10, 0.01)
		if a.whole && !a.log {
			margin = max(margin, 1)
		}
	}
	target.Min, target.Max = a.valueAt(low-margin), a.valueAt(high+margin)
	if a.log {
		target.Scale = plot.LogScale{}
	} else if low >= 0 {
		target.Min = max(target.Min, 0)
	}
	target.Label.Text = a.label

	var ticks []plot.Tick
	switch {
	case a.names != nil:
		ticks = a.namedTicks(target)
	case a.atPoints:
		ticks = a.pointTicks(values, high-low)
	case a.log && high-low >= 1:
		ticks = decadeTicks(target.Min, target.Max)
	default:
		ticks = a.evenTicks(target.Min, target.Max)
	}
	target.Tick.Marker = plot.ConstantTicks(ticks)
}

// namedTicks gives each name a column, and slants the names if they would touch.
func (a axis) namedTicks(target *plot.Axis) (ticks []plot.Tick) {
	const mostLevel, mostSlanted = 5, 20
	target.Min, target.Max = 0.5, float64(len(a.names))+0.5
	if len(a.names) > mostLevel {
		label := &target.Tick.Label
		label.Rotation, label.XAlign, label.YAlign = math.Pi/4, text.XRight, text.YTop
	}
	stride := (len(a.names)-1)/mostSlanted + 1
	for i := 0; i < len(a.names); i += stride {
		ticks = append(ticks, plot.Tick{Value: float64(i + 1), Label: a.names[i]})
	}
	return ticks
}

// pointTicks labels as many of the values as there is room for.
func (a axis) pointTicks(values []float64, span float64) (ticks []plot.Tick) {
	last := math.Inf(-1)
	for _, value := range values {
		tick, label := plot.Tick{Value: value}, tickLabel(value)
		if a.place(value)-last >= span*0.02*float64(len(label)+1) {
			tick.Label, last = label, a.place(value)
		}
		ticks = append(ticks, tick)
	}
	return ticks
}

func decadeTicks(low, high float64) (ticks []plot.Tick) {
	decades := math.Log10(high) - math.Log10(low)
	stride := int(decades/8) + 1
	for power := int(math.Floor(math.Log10(low))); float64(power) <= math.Log10(high); power++ {
		for digit := 1; digit == 1 || digit < 10 && stride == 1; digit++ {
			tick := plot.Tick{Value: float64(digit) * math.Pow10(power)}
			if digit == 1 && power%stride == 0 || (digit == 2 || digit == 5) && decades < 2.5 {
				tick.Label = tickLabel(tick.Value)
			}
			if low <= tick.Value && tick.Value <= high {
				ticks = append(ticks, tick)
			}
		}
	}
	return ticks
}

// evenTicks steps by 1, 2 or 5 times a power of ten.
func (a axis) evenTicks(low, high float64) (ticks []plot.Tick) {
	const mostSteps = 7
	step := math.Pow10(int(math.Floor(math.Log10((high - low) / mostSteps))))
	for _, factor := range []float64{2, 2.5, 2} {
		if (high-low)/step > mostSteps {
			step *= factor
		}
	}
	if a.whole {
		step = max(step, 1)
	}
	for i := range mostSteps + 1 {
		if value := (math.Ceil(low/step) + float64(i)) * step; value <= high {
			ticks = append(ticks, plot.Tick{Value: value, Label: tickLabel(value)})
		}
	}
	return ticks
}

// tickLabel hides the noise of floating point, and writes a million as 1e6.
func tickLabel(value float64) string {
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(value, 'g', 14, 64), 64)
	return strings.NewReplacer("e+0", "e", "e+", "e", "e-0", "e-").Replace(strconv.FormatFloat(rounded, 'g', -1, 64))
}
