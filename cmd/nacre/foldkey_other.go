//go:build !linux && !darwin

package main

// deliverFoldKey does nothing here, so the keys take effect at the next Enter.
func deliverFoldKey(int) (restore func()) { return func() {} }
