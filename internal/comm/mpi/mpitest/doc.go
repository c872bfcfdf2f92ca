// Package mpitest runs the built program under real Open MPI and MPICH, over
// shared memory. It has only tests.
package mpitest
