//go:build mpi

package mpi

/*
#include <mpi.h>
#include <sched.h>
#include <signal.h>
#include <time.h>
#include <unistd.h>

// MPI's constants are macros that differ among implementations, and cgo cannot
// read them all, so each call has a wrapper. Any failure aborts the whole job:
// that is MPI's default.

static int start(int *rank, int *size) {
	// MPICH takes SIGUSR1 for itself, in a way that crashes Go when it arrives.
	enum { count = 5 };
	int ours[count] = {SIGINT, SIGTERM, SIGHUP, SIGUSR1, SIGPIPE}, level;
	struct sigaction handlers[count];
	for (int i = 0; i < count; i++) sigaction(ours[i], NULL, &handlers[i]);
	MPI_Init_thread(NULL, NULL, MPI_THREAD_FUNNELED, &level);
	for (int i = 0; i < count; i++) sigaction(ours[i], &handlers[i], NULL);

	MPI_Comm_rank(MPI_COMM_WORLD, rank);
	MPI_Comm_size(MPI_COMM_WORLD, size);
	return level >= MPI_THREAD_FUNNELED;
}

static int finished(int count, MPI_Request *requests) {
	// Without volatile, GCC takes MPICH's constant for an array of size 0, and warns.
	MPI_Status *volatile ignore = MPI_STATUSES_IGNORE;
	int done;
	MPI_Testall(count, requests, &done, ignore);
	return done;
}

// MPI_Waitall would spin, and starve a rank that shares the core.
static void await(int count, MPI_Request *requests) {
	for (double began = MPI_Wtime(); !finished(count, requests);) {
		if (MPI_Wtime() - began < 0.01) sched_yield();
		else nanosleep(&(struct timespec){.tv_nsec = 100000}, NULL);
	}
}

static void shift(void *out, int to, void *in, int from, int size, int tag, MPI_Request *two) {
	MPI_Irecv(in, size, MPI_BYTE, from, tag, MPI_COMM_WORLD, two);
	MPI_Isend(out, size, MPI_BYTE, to, tag, MPI_COMM_WORLD, two + 1);
}

static void sum(void *values, int count) {
	MPI_Request request;
	MPI_Iallreduce(MPI_IN_PLACE, values, count, MPI_UINT64_T, MPI_SUM, MPI_COMM_WORLD, &request);
	await(1, &request);
}

static void gather(void *all, int *sizes, int *starts) {
	MPI_Request request;
	MPI_Iallgatherv(MPI_IN_PLACE, 0, MPI_BYTE, all, sizes, starts, MPI_BYTE, MPI_COMM_WORLD, &request);
	await(1, &request);
}

static long online(void) { return sysconf(_SC_NPROCESSORS_ONLN); }
*/
import "C"

import (
	"errors"
	"math"
	"runtime"
	"slices"
	"unsafe"

	"github.com/lifebatch/lifebatch/internal/base/integer"
	"github.com/lifebatch/lifebatch/internal/comm"
)

const launchAdvice = "MPI sees each as alone: use the launcher of the MPI that lifebatch was built with, and give srun --mpi=pmix (Open MPI) or --mpi=pmi2 (MPICH)"

// world is a comm.Comm over MPI_COMM_WORLD.
type world struct {
	rank, size C.int
	requests   []C.MPI_Request // of the exchange under way
	pinned     runtime.Pinner  // its buffers, which MPI keeps between calls
}

func connect() (ranks comm.Comm, disconnect func(), err error) {
	runtime.LockOSThread() // MPI may be called from the thread that started it, and no other
	var rank, size C.int
	allowsThreads := C.start(&rank, &size) != 0
	w := &world{rank: rank, size: size}
	disconnect = func() {
		// Once a rank exits with an error the launcher kills the rest, so all must be done.
		w.Sum([]uint64{0})
		C.MPI_Finalize()
	}
	if !allowsThreads {
		err = errors.New("this MPI does not allow threads; build with one that has MPI_THREAD_FUNNELED")
	}
	if size == 1 {
		return comm.Solo{}, disconnect, err
	}
	return w, disconnect, err
}

func machineCPUs() int { return int(C.online()) }

func (w *world) Rank() int { return int(w.rank) }
func (w *world) Size() int { return int(w.size) }

func (w *world) Post(h comm.Halos) {
	// With two ranks both neighbours are one, and only the tag tells the rows apart.
	const upward, downward = 1, 2
	const mostBytes = 1 << 30 // a count is a C int
	above, below := C.int(h.Above), C.int(h.Below)
	pieces := integer.CeilDiv(len(h.ToAbove), mostBytes)
	w.requests = slices.Grow(w.requests[:0], 4*pieces)[:4*pieces]
	w.pinned.Pin(&w.requests[0])
	for i := range pieces {
		start := i * mostBytes
		size := C.int(min(mostBytes, len(h.ToAbove)-start))
		C.shift(w.pin(h.ToAbove[start:]), above, w.pin(h.FromBelow[start:]), below, size, upward, &w.requests[4*i])
		C.shift(w.pin(h.ToBelow[start:]), below, w.pin(h.FromAbove[start:]), above, size, downward, &w.requests[4*i+2])
	}
}

func (w *world) pin(buffer []byte) unsafe.Pointer {
	w.pinned.Pin(&buffer[0])
	return unsafe.Pointer(&buffer[0])
}

func (w *world) Poll() { C.finished(C.int(len(w.requests)), &w.requests[0]) }

func (w *world) Wait() {
	C.await(C.int(len(w.requests)), &w.requests[0])
	w.pinned.Unpin()
}

func (w *world) Sum(values []uint64) {
	if len(values) > 0 {
		C.sum(unsafe.Pointer(&values[0]), C.int(len(values)))
	}
}

func (w *world) Gather(message []byte) [][]byte {
	lengths := make([]uint64, w.size)
	lengths[w.rank] = uint64(len(message))
	w.Sum(lengths)
	sizes, starts, total := make([]C.int, w.size), make([]C.int, w.size), 0
	for rank, length := range lengths {
		sizes[rank], starts[rank] = C.int(length), C.int(total)
		total += int(length)
	}
	if total > math.MaxInt32 {
		panic("mpi: gathered messages are for summaries, not for cells")
	}
	all := make([]byte, total+1) // never empty, so that it has an address
	copy(all[starts[w.rank]:], message)
	C.gather(unsafe.Pointer(&all[0]), &sizes[0], &starts[0])
	messages := make([][]byte, w.size)
	for rank := range messages {
		messages[rank] = slices.Clip(all[starts[rank]:][:sizes[rank]])
	}
	return messages
}
