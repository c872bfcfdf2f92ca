package job

import (
	"time"

	"github.com/lifebatch/lifebatch/internal/comm"
	"github.com/lifebatch/lifebatch/internal/store/rundir"
)

// publish lets info and save see the run in a folder, if the environment allows.
func (env Env) publish(folder *rundir.Folder) {
	if env.Observable {
		folder.Publish(env.heartbeat)
	}
}

// follow reports an activity of the engine in the folder and on the progress line,
// until stop is called.
func (s *stepper) follow(activity rundir.Activity, prefix string) (stop func()) {
	heartbeat := s.env.heartbeat
	heartbeat.Begin(activity)
	// An engine may know no generation before its first step.
	from := s.world.Generation()
	unfollow := heartbeat.Follow(from, func() int64 {
		if activity == rundir.Stepping {
			return max(s.status().Generation, from)
		}
		return s.status().Generation
	})
	hide := s.showProgress(prefix)
	return func() {
		hide()
		unfollow()
		heartbeat.Begin(rundir.Finishing)
	}
}

// saveIfAsked serves the save command, and returns the wait until the next snapshot.
// Only the first rank hears a request. It is collective.
func (s *store) saveIfAsked() (wait time.Duration, asked bool) {
	request := s.env.heartbeat.Request()
	if !comm.Any(s.env.Comm, request > 0) {
		return 0, false
	}
	wait = s.saveOnTheWay()
	s.env.heartbeat.Answer(request, s.world.Generation(), s.saveErr)
	return wait, true
}
