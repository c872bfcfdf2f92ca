package sweep

import (
	"context"
	"encoding/base64"
	"encoding/binary"

	"github.com/lifebatch/lifebatch/internal/base/exit"
	"github.com/lifebatch/lifebatch/internal/batch/stats"
	"github.com/lifebatch/lifebatch/tile"
	"github.com/lifebatch/lifebatch/worker"
)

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

func newHistory(populations []uint64) history {
	encoded := make([]byte, 0, 2*len(populations))
	for _, population := range populations {
		encoded = binary.AppendUvarint(encoded, population)
	}
	return history(encoded)
}

// A recorder is the [worker.Census] that takes the history of a soup that is run alone.
type recorder struct {
	stats.Schedule
	populations []uint64
}

// begin starts from the torus as it is.
func (r *recorder) begin(torus *tile.Torus) {
	r.populations = append(r.populations[:0], uint64(torus.Population()))
}

func (r *recorder) Record(_, population int64) error {
	if int64(len(r.populations)) > mostRows() {
		return errManyRows()
	}
	r.populations = append(r.populations, uint64(population))
	return nil
}

// end returns the history of a soup that has ended. It takes the torus round its cycle.
func (r *recorder) end(ctx context.Context, torus *tile.Torus, period int64, options worker.Options) (history, error) {
	if period > mostRows() {
		return "", exit.Inputf("--stats cannot follow a soup whose period is %d; give --to without --until-stable", period)
	}
	// A soup is found to have settled only some time afterwards, so later populations are dropped.
	due := 0
	for generation := int64(0); 0 <= generation && generation < torus.Generation(); generation = r.Next(generation) {
		due++
	}
	cycle := &recorder{Schedule: stats.Spacing{Every: 1}.Schedule()}
	if cycle.begin(torus); period > 1 {
		options.Census = cycle
		if err := worker.Run(ctx, torus, torus.Generation()+period-1, options); err != nil {
			return "", err
		}
	}
	return newHistory(append(r.populations[:due], cycle.populations...)), nil
}
