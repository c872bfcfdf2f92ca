package hashlife

import (
	"testing"
	"time"
)

func TestTunerFindsTheFastestNumberOfWorkers(t *testing.T) {
	s := newTuner(128)
	for _, fastest := range []int{8, 128, 1} {
		var atFastest, total time.Duration
		for total < time.Minute {
			workers, length := s.next()
			s.note(length.Microseconds()*int64(min(workers, fastest))/int64(max(workers, fastest)), length)
			if total += length; workers == fastest {
				atFastest += length
			}
		}
		if atFastest < total/100*95 {
			t.Errorf("%d workers were used for only %v of %v", fastest, atFastest, total)
		}
	}
}
