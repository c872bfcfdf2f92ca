package mpi

import (
	"fmt"
	"math/big"
	"os"
	"runtime"
	"strings"

	"github.com/lifebatch/lifebatch/internal/base/memory"
	"github.com/lifebatch/lifebatch/internal/comm"
)

// divideMachine divides the memory and the CPUs among the ranks on this machine.
// It returns a warning if the launcher has left most of the CPUs idle.
func divideMachine(ranks comm.Comm) (warning string) {
	host, _ := os.Hostname()
	own := allowedCPUs()
	var local []*big.Int
	for _, message := range ranks.Gather(append([]byte(host+"\x00"), own.Bytes()...)) {
		if cpus, ok := strings.CutPrefix(string(message), host+"\x00"); ok {
			local = append(local, new(big.Int).SetBytes([]byte(cpus)))
		}
	}
	memory.ShareAmong(len(local))

	mine, all := runtime.GOMAXPROCS(0), machineCPUs()
	switch share := shareOfCPUs(own, local); {
	case os.Getenv("GOMAXPROCS") != "":
	case share < mine:
		runtime.GOMAXPROCS(share)
	case mine*len(local) <= all/2 && os.Getenv("OMPI_COMM_WORLD_SIZE") != "":
		return fmt.Sprintf("each of %d ranks on this machine may use %d of its %d CPUs; give mpirun --bind-to none to use them all", len(local), mine, all)
	}
	return ""
}

// shareOfCPUs returns how many CPUs fall to a rank, if each that it may use is
// divided equally among the ranks that may. A set has a bit for each CPU, and
// local includes own.
func shareOfCPUs(own *big.Int, local []*big.Int) int {
	var share big.Rat
	for cpu := range own.BitLen() {
		if own.Bit(cpu) == 0 {
			continue
		}
		var users int64
		for _, cpus := range local {
			users += int64(cpus.Bit(cpu))
		}
		share.Add(&share, big.NewRat(1, users))
	}
	whole, _ := share.Float64()
	return max(int(whole), 1)
}

// firstCPUs returns the set of CPUs from 0 to count-1.
func firstCPUs(count int) *big.Int {
	one := big.NewInt(1)
	return new(big.Int).Sub(new(big.Int).Lsh(one, uint(count)), one)
}
