package ash

import (
	"math"
	"slices"
)

const (
	// Two cells can affect the same cell only if they are this near.
	linkDistance = 2
	// A live cell can affect a spaceship in a step only if it is this near its envelope:
	// it has all but the last generation in which to come closer.
	dangerDistance = linkDistance + stepLength - 1
)

// A flight is a spaceship that has been lifted out of the arena.
type flight struct {
	*ship
	origin point // where its corner would have been at step 0
	due    int   // no live cell can be near it before this step
}

func (f *flight) cornerAt(step int) point {
	return point{f.origin.x + step*f.move.x, f.origin.y + step*f.move.y}
}

// zoneAt returns the box that must be empty before a step.
func (f *flight) zoneAt(step int) box {
	return f.envelope.moved(f.cornerAt(step)).grown(dangerDistance)
}

// mayMeet reports whether two flights can come near each other, in some step or any later one.
func (f *flight) mayMeet(other *flight, step int) bool {
	a, b := f.envelope.moved(f.cornerAt(step)).grown(linkDistance), other.envelope.moved(other.cornerAt(step))
	from, to := 0.0, math.Inf(1)
	// The boxes overlap on an axis while a's gain on b lies between least and most.
	overlap := func(least, most, speed int) bool {
		if speed == 0 {
			return least < 0 && 0 < most
		}
		first, second := float64(least)/float64(speed), float64(most)/float64(speed)
		from, to = max(from, min(first, second)), min(to, max(first, second))
		return from <= to
	}
	return overlap(b.left-a.right, b.right-a.left, f.move.x-other.move.x) &&
		overlap(b.top-a.bottom, b.bottom-a.top, f.move.y-other.move.y)
}

// hasLeft reports whether the flight will never again be near a box.
func (f *flight) hasLeft(b box, step int) bool {
	zone := f.zoneAt(step)
	return zone.left >= b.right && f.move.x >= 0 || zone.right <= b.left && f.move.x <= 0 ||
		zone.top >= b.bottom && f.move.y >= 0 || zone.bottom <= b.top && f.move.y <= 0
}

// liftShipAt lifts the spaceship that has some cell, if there is one and that is safe.
func (r *Runner) liftShipAt(s *soup, cell point) {
	shape, corner := s.shapeAt(cell)
	if shape == 0 {
		return
	}
	ship := r.shipOf(shape)
	if ship == nil {
		return
	}
	f := flight{ship, point{corner.x - s.steps*ship.move.x, corner.y - s.steps*ship.move.y}, s.steps + 1}
	for i := range s.flights {
		if f.mayMeet(&s.flights[i], s.steps) {
			return
		}
	}
	if s.flipShip(ship, corner); !s.isEmptyIn(f.zoneAt(s.steps)) {
		s.flipShip(ship, corner)
		return
	}
	s.wake(ship.bounds.moved(corner))
	s.flights, s.due = append(s.flights, f), min(s.due, f.due)
}

// guardFlights puts back the spaceships that the next step could affect. It reports whether there was room.
func (s *soup) guardFlights() bool {
	used := s.used.box()
	s.due = math.MaxInt
	for i := range s.flights {
		f := &s.flights[i]
		if f.due <= s.steps {
			// The spaceship and the live cells may each come closer at the speed of light.
			if zone := f.zoneAt(s.steps); zone.gap(used) >= 0 || s.isEmptyIn(zone) {
				f.due = s.steps + 1 + max(zone.gap(used), 0)/(2*stepLength)
			} else {
				return s.putBack(i) && s.guardFlights()
			}
		}
		s.due = min(s.due, f.due)
	}
	return true
}

func (s *soup) putBack(index int) bool {
	f := s.flights[index]
	corner := f.cornerAt(s.steps)
	bounds := f.bounds.moved(corner)
	if bounds.within(inner) != bounds {
		return false
	}
	s.flipShip(f.ship, corner)
	s.wake(bounds)
	s.flights = slices.Delete(s.flights, index, index+1)
	for i := range s.flights {
		s.flights[i].due = s.steps // these are live cells that they have not allowed for
	}
	return true
}

// waitForFlights lets time pass in a sleeping arena, until all flights have left or
// one is put back. It reports whether there was room for that.
func (s *soup) waitForFlights() bool {
	used := s.used.box()
	isNear := func(f flight) bool { return !f.hasLeft(used, s.steps) }
	for s.awake.rows == 0 && slices.ContainsFunc(s.flights, isNear) {
		if s.steps = s.due; !s.guardFlights() {
			return false
		}
	}
	return true
}
