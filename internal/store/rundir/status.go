package rundir

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/zeebo/xxh3"

	"github.com/lifebatch/lifebatch/internal/store/vfs"
)

// A run and its observers may share nothing but the folder, so they talk through two
// small files. Each is overwritten in place and opened afresh for every use: a network
// file system promises that an open sees what was written before a close, and a full
// disk still has room for it. A checksum tells a reader that came in the middle.
//
//	lifebatch CHECKSUM {"json":"object"}    and spaces, to a multiple of messageSize
const (
	statusName  = "lifebatch.status"
	requestName = "lifebatch.request"

	messagePrefix  = "lifebatch "
	messageSize    = 512
	longestMessage = 1 << 16
)

// An Activity is what a run is busy with.
type Activity string

const (
	Starting  Activity = "starting"
	Stepping  Activity = "stepping"
	Saving    Activity = "saving"
	Settling  Activity = "settling" // the search of --until-stable for the cycle's start
	Finishing Activity = "finishing"
)

// A Status is what a run last said of itself. Only [Observe] can tell whether it still holds.
type Status struct {
	Session uint64 `json:"session"` // random, for each command that takes the folder
	Beat    int64  `json:"beat"`

	Host    string `json:"host"`
	PID     int    `json:"pid"`
	Machine string `json:"machine,omitempty"` // see [machineID]

	Activity   Activity `json:"activity"`
	Generation *int64   `json:"generation,omitempty"` // unknown while starting
	Rate       float64  `json:"rate"`                 // generations a second

	Asked  int64  `json:"asked"` // the number of the latest request that the run has seen
	Answer answer `json:"answer"`
}

// A request asks a session for a snapshot. Those who ask at the same time choose
// the same number, and share the snapshot.
type request struct {
	Session uint64 `json:"session"`
	Number  int64  `json:"number"`
}

// An answer is for every request up to a number.
type answer struct {
	Number     int64  `json:"number"`
	Generation int64  `json:"generation"`
	Error      string `json:"error,omitempty"`
}

type message interface{ Status | request }

var errTorn = errors.New("is not whole")

func checksumOf(text []byte) []byte { return fmt.Appendf(nil, "%016x", xxh3.Hash(text)) }

func writeMessage[M message](fsys vfs.FS, path string, m M) error {
	if err := checkOwn(fsys, path); err != nil {
		return err
	}
	text, err := json.Marshal(m)
	if err != nil {
		return err
	}
	line := fmt.Appendf(nil, "%s%s %s", messagePrefix, checksumOf(text), text)
	line = append(line, bytes.Repeat([]byte(" "), messageSize-1-len(line)%messageSize)...)
	file, err := fsys.OpenFile(path, os.O_WRONLY|os.O_CREATE)
	if err != nil {
		return err
	}
	_, err = file.Write(append(line, '\n'))
	if closeErr := file.Close(); err == nil {
		err = closeErr
	}
	return err
}

func readMessage[M message](fsys vfs.FS, path string) (m M, err error) {
	content, err := readRegular(fsys, path)
	if err != nil {
		return m, err
	}
	// The end of a longer message may follow the first line.
	line, _, _ := bytes.Cut(bytes.TrimPrefix(content, []byte(messagePrefix)), []byte("\n"))
	checksum, text, _ := bytes.Cut(bytes.TrimRight(line, " "), []byte(" "))
	if !bytes.Equal(checksum, checksumOf(text)) || json.Unmarshal(text, &m) != nil {
		return *new(M), errTorn
	}
	return m, nil
}

var errNotOwn = errors.New("a file that is not lifebatch's has that name")

// readRegular never opens a pipe, which could block.
func readRegular(fsys vfs.FS, path string) ([]byte, error) {
	if info, err := fsys.Stat(path); err != nil {
		return nil, err
	} else if !info.Mode().IsRegular() {
		return nil, errNotOwn
	}
	content, err := vfs.ReadFile(fsys, path, longestMessage)
	// A crash may leave a message cut short, or zeros in its place.
	start := bytes.TrimRight(content[:min(len(content), len(messagePrefix))], "\x00")
	if err == nil && !bytes.HasPrefix([]byte(messagePrefix), start) {
		return nil, errNotOwn
	}
	return content, err
}

// checkOwn returns nil if the path is free, or holds a message.
func checkOwn(fsys vfs.FS, path string) error {
	if _, err := fsys.Readlink(path); err == nil {
		return errNotOwn
	}
	if _, err := readRegular(fsys, path); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// removeMessage only tidies, and so reports no errors.
func removeMessage(fsys vfs.FS, path string) {
	if checkOwn(fsys, path) == nil {
		_ = fsys.Remove(path)
	}
}

// refresh makes an NFS client forget which names it has found missing from a
// folder, which it would otherwise believe for up to a minute.
func refresh(fsys vfs.FS, dir string) {
	if folder, err := fsys.OpenFile(filepath.Clean(dir), os.O_RDONLY); err == nil {
		folder.Close()
	}
}
