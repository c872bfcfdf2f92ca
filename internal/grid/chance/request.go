package chance

import "cmp"

// A Request is what a command's flags say of chance. A field is nil if its flag is absent.
type Request struct {
	Rate, Noise *float64
	Seed        *uint64
}

// IsGiven reports whether the request has a rate or a noise.
func (r Request) IsGiven() bool { return r.Rate != nil || r.Noise != nil }

// Over returns a grid's own chance with the request's parts in place of its own. If
// neither has a seed, that is 1.
func (r Request) Over(own Chance) (Chance, error) {
	seed := own.seed
	if own == None {
		seed = 1
	}
	return New(*cmp.Or(r.Rate, new(own.Rate())), *cmp.Or(r.Noise, &own.noise), *cmp.Or(r.Seed, &seed))
}

// Values are a chance as JSON has it. Scripts and stored runs depend on the keys.
type Values struct {
	UpdateRate float64 `json:"update_rate"`
	Noise      float64 `json:"noise"`
	Seed       uint64  `json:"seed"`
}

// Values returns nil for [None].
func (c Chance) Values() *Values {
	if c == None {
		return nil
	}
	return &Values{c.rate, c.noise, c.seed}
}

// Chance is the reverse of [Chance.Values].
func (v *Values) Chance() (Chance, error) {
	if v == nil {
		return None, nil
	}
	return New(v.UpdateRate, v.Noise, v.Seed)
}

// Describe is [Chance.String].
func (v *Values) Describe() string {
	if v == nil {
		return None.String()
	}
	return Chance{true, v.UpdateRate, v.Noise, v.Seed}.String()
}
