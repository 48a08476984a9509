//go:build !unix

package wasm

// private takes the caller's word: without Unix modes, it is for the caller to choose a directory
// in the user's profile.
func private(string) bool { return true }
