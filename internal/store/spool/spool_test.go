package spool_test

import (
	"io"
	"os"
	"path/filepath"
	"testing"

	"github.com/lifebatch/lifebatch/internal/reference/tiletest"
	"github.com/lifebatch/lifebatch/internal/store/spool"
)

func TestAFileThatShrinksIsNotAShorterFile(t *testing.T) {
	path := filepath.Join(t.TempDir(), "grid.txt")
	tiletest.Must(0, os.WriteFile(path, []byte("01\n10\n"), 0o666))
	file := tiletest.Must(os.Open(path))
	defer file.Close()
	data := tiletest.Must(spool.New(file))
	defer data.Close()
	tiletest.Must(0, os.Truncate(path, 3))
	if got, err := io.ReadAll(data.Reader()); err == nil {
		t.Errorf("read %q without an error", got)
	}
}
