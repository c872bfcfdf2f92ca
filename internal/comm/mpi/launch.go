// Package mpi joins the processes that an MPI launcher started.
// Only a build with the tag "mpi" links to MPI. The default build is pure Go,
// and knows just enough to refuse a launcher.
package mpi

import (
	"fmt"
	"os"
	"strconv"

	"github.com/lifebatch/lifebatch/internal/comm"
)

// A World is this process's place among those that were launched together.
type World struct {
	Comm    comm.Comm
	Prints  bool   // whether this is the one process that prints
	Warning string // about how the process was launched, or ""
	Close   func() // waits for every rank, and must be called before exiting
}

// Open joins the world. Its Comm must be used from the calling goroutine only.
// Prints and Close are valid even if there is an error.
func Open() (World, error) {
	w := World{Comm: comm.Solo{}, Prints: true, Close: func() {}}
	if os.Getenv("LIFEBATCH_MPI") == "off" {
		return w, nil
	}
	var err error
	if w.Comm, w.Close, err = connect(); err != nil {
		return w, err
	}
	w.Prints = w.Comm.Rank() == 0
	if w.Comm.Size() > 1 {
		w.Warning = divideMachine(w.Comm)
	} else if size, rank := launched(os.Getenv); size > 1 {
		// Left alone, each would do the whole job, and all would exit 0.
		w.Prints = rank == 0
		err = fmt.Errorf("%d processes were launched, but %s; or set LIFEBATCH_MPI=off if they are meant to work apart", size, launchAdvice)
	}
	return w, err
}

// launched returns what a launcher has said of the job, or a size of 1.
func launched(getenv func(string) string) (size, rank int) {
	for _, names := range [][2]string{
		{"OMPI_COMM_WORLD_SIZE", "OMPI_COMM_WORLD_RANK"},
		{"PMI_SIZE", "PMI_RANK"},
		{"SLURM_STEP_NUM_TASKS", "SLURM_PROCID"}, // SLURM_NTASKS is set without srun too
	} {
		if size, err := strconv.Atoi(getenv(names[0])); err == nil {
			rank, _ = strconv.Atoi(getenv(names[1]))
			return size, rank
		}
	}
	return 1, 0
}
