package main_test

import "golang.org/x/sys/unix"

// The nodes and NATS servers are this binary too. So none outlives a test that times out or is
// killed, when no cleanup runs; not even one that is paused.
func init() { _ = unix.Prctl(unix.PR_SET_PDEATHSIG, uintptr(unix.SIGKILL), 0, 0, 0) }
