//go:build linux || darwin

package main

import "golang.org/x/sys/unix"

// deliverFoldKey makes the terminal hand over foldKey at once, as it does the end of a line.
func deliverFoldKey(fd int) (restore func()) {
	before, err := unix.IoctlGetTermios(fd, getTermios)
	if err != nil {
		return func() {}
	}
	during := *before
	during.Cc[unix.VEOL] = foldKey
	_ = unix.IoctlSetTermios(fd, setTermios, &during) // without it, the keys need Enter
	return func() { _ = unix.IoctlSetTermios(fd, setTermios, before) }
}
