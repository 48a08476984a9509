package store

import (
	"os"

	"golang.org/x/sys/windows"
)

func openLocked(name string) (*os.File, error) {
	file, err := os.OpenFile(name, os.O_RDWR|os.O_CREATE, 0o600)
	if err != nil {
		return nil, err
	}
	const flags = windows.LOCKFILE_EXCLUSIVE_LOCK | windows.LOCKFILE_FAIL_IMMEDIATELY
	if err = windows.LockFileEx(windows.Handle(file.Fd()), flags, 0, 1, 0, new(windows.Overlapped)); err == nil {
		return file, nil
	}
	_ = file.Close() // err is the cause
	if err == windows.ERROR_LOCK_VIOLATION {
		return nil, errLocked
	}
	return nil, err
}
