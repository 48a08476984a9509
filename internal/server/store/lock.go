package store

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"os"
	"path/filepath"
)

var errLocked = errors.New("another nacred is using it; stop that one, or give this one a directory of its own")

// lockDir takes the data directory until unlock is called or the process ends. It also returns the
// node's seat: a name that is the same after a restart, and that no two running nodes share.
func lockDir(dir, advertise string) (seat string, unlock func(), err error) {
	if dir == "" {
		return "", nil, errors.New("the store needs a data directory")
	}
	var file *os.File
	if dir, err = filepath.Abs(dir); err == nil {
		err = os.MkdirAll(dir, 0o700)
	}
	if err == nil {
		file, err = openLocked(filepath.Join(dir, "lock"))
	}
	if err != nil {
		return "", nil, fmt.Errorf("cannot lock the data directory %s: %w", dir, err)
	}
	machine, _ := os.Hostname() // the URL tells machines apart as well
	sum := sha256.Sum256(fmt.Appendf(nil, "%q %q %q", machine, dir, advertise))
	return hex.EncodeToString(sum[:16]), func() { _ = file.Close() }, nil
}
