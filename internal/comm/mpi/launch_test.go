package mpi

import "testing"

func TestLaunched(t *testing.T) {
	for name, c := range map[string]struct {
		env        map[string]string
		size, rank int
	}{
		"no launcher":        {nil, 1, 0},
		"a batch script":     {map[string]string{"SLURM_NTASKS": "8", "SLURM_PROCID": "0"}, 1, 0},
		"srun":               {map[string]string{"SLURM_STEP_NUM_TASKS": "8", "SLURM_PROCID": "5"}, 8, 5},
		"MPICH":              {map[string]string{"PMI_SIZE": "3", "PMI_RANK": "2"}, 3, 2},
		"mpirun under Slurm": {map[string]string{"SLURM_STEP_NUM_TASKS": "4", "OMPI_COMM_WORLD_SIZE": "1", "OMPI_COMM_WORLD_RANK": "0"}, 1, 0},
	} {
		if size, rank := launched(func(name string) string { return c.env[name] }); size != c.size || rank != c.rank {
			t.Errorf("%s: rank %d of %d, want %d of %d", name, rank, size, c.rank, c.size)
		}
	}
}
