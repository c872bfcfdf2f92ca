package sweep

import (
	"context"
	"encoding/base64"
	"encoding/binary"
	"slices"

	"github.com/lifebatch/lifebatch/internal/base/exit"
	"github.com/lifebatch/lifebatch/internal/batch/stats"
	"github.com/lifebatch/lifebatch/tile"
	"github.com/lifebatch/lifebatch/worker"
)

// mostRows bounds a group's statistics, and the populations that are kept of one soup.
const mostRows = 4_000_000

var errManyRows = exit.Inputf("--stats would have over %d rows for a group; give a larger --stats-every, or --stats-every log", mostRows)

// A history is a soup's population at every generation that statistics may ask for, as
// varints: at each that is due before the soup ends, and then through one period of
// its cycle. If it did not settle, its last population takes the place of that.
type history string

// MarshalText keeps the bytes, which are not UTF-8, whole in JSON.
func (h history) MarshalText() ([]byte, error) {
	return base64.StdEncoding.AppendEncode(nil, []byte(h)), nil
}

func (h *history) UnmarshalText(text []byte) error {
	decoded, err := base64.StdEncoding.AppendDecode(nil, text)
	*h = history(decoded)
	return err
}

// populations decodes an outcome's history into a buffer. The cycle is empty if there is none.
func (o Outcome) populations(buffer *[]uint64) (due, cycle []uint64) {
	all := (*buffer)[:0]
	for rest := []byte(o.History); len(rest) > 0; {
		population, size := binary.Uvarint(rest)
		if size <= 0 {
			return nil, nil
		}
		all, rest = append(all, population), rest[size:]
	}
	*buffer = all
	if start := int64(len(all)) - max(o.Period, 1); start >= 0 {
		return all[:start], all[start:]
	}
	return nil, nil
}

// A historian is the [worker.Census] that takes a soup's history.
type historian struct {
	stats.Schedule
	generations []int64
	populations []uint64
}

// begin starts from the torus as it is.
func (h *historian) begin(torus *tile.Torus) {
	h.generations, h.populations = append(h.generations[:0], torus.Generation()), append(h.populations[:0], uint64(torus.Population()))
}

func (h *historian) Record(generation, population int64) error {
	if len(h.populations) > mostRows {
		return errManyRows
	}
	h.generations, h.populations = append(h.generations, generation), append(h.populations, uint64(population))
	return nil
}

// end returns the history of a soup that has ended. It takes the torus round its cycle.
func (h *historian) end(ctx context.Context, torus *tile.Torus, period int64, options worker.Options) (history, error) {
	if period > mostRows {
		return "", exit.Inputf("--stats cannot follow a soup whose period is %d; give --to without --until-stable", period)
	}
	// A soup is found to have settled only some time afterwards.
	due, _ := slices.BinarySearch(h.generations, torus.Generation())
	cycle := &historian{Schedule: stats.Spacing{Every: 1}.Schedule()}
	if cycle.begin(torus); period > 1 {
		options.Census = cycle
		if err := worker.Run(ctx, torus, torus.Generation()+period-1, options); err != nil {
			return "", err
		}
	}
	encoded := make([]byte, 0, 2*(due+len(cycle.populations)))
	for _, population := range append(h.populations[:due], cycle.populations...) {
		encoded = binary.AppendUvarint(encoded, population)
	}
	return history(encoded), nil
}
