//go:build unix

package store

import (
	"os"

	"golang.org/x/sys/unix"
)

func openLocked(name string) (*os.File, error) {
	file, err := os.OpenFile(name, os.O_RDWR|os.O_CREATE, 0o600)
	if err != nil {
		return nil, err
	}
	if err = unix.Flock(int(file.Fd()), unix.LOCK_EX|unix.LOCK_NB); err == nil {
		return file, nil
	}
	_ = file.Close() // err is the cause
	if err == unix.EWOULDBLOCK {
		return nil, errLocked
	}
	return nil, err
}
