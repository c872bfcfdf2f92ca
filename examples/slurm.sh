#!/bin/bash
# A run on a Slurm cluster that saves before its time limit, and requeues itself
# until it is done. Build lifebatch with "make mpi", then:
#
#     sbatch examples/slurm.sh --size 1000000 --soup 0.5 --to 1e6 --dir runs/huge
#
# The arguments go to "lifebatch run". The folder must be on a shared file system.
#
#SBATCH --job-name=lifebatch
#SBATCH --nodes=4
#SBATCH --ntasks-per-node=1
#SBATCH --cpus-per-task=64
#SBATCH --time=24:00:00
# Ask for SIGUSR1 ten minutes before the limit: allow more than a snapshot takes.
#SBATCH --signal=USR1@600
#SBATCH --requeue
# A requeued job starts from the top, and would otherwise empty its log.
#SBATCH --open-mode=append

# Without a folder nothing is saved, and every requeued job would start afresh.
has_dir=false
for argument; do
	case $argument in --dir | --dir=*) has_dir=true ;; esac
done
if ! $has_dir; then
	echo "slurm.sh: give --dir, a folder on a shared file system, so that a requeued job can carry on" >&2
	exit 2
fi

# pmix suits Open MPI, and pmi2 suits MPICH. srun does not inherit --cpus-per-task.
srun --mpi="${SLURM_MPI_TYPE:-pmix}" --cpus-per-task="$SLURM_CPUS_PER_TASK" "${LIFEBATCH:-./lifebatch}" run "$@"
status=$?

# 75 means stopped early and saved. The same command then carries on.
if [ "$status" -eq 75 ]; then
	scontrol requeue "$SLURM_JOB_ID"
fi
exit "$status"
