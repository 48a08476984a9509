// Package bulk holds the few operations on large buffers that a guest hands to the host, whose
// vector code does them 5 to 100 times faster. Each is a pure function of its arguments, bounded
// by their size. A native build does them in place.
package bulk

import "bytes"

// Count returns how often c occurs in b.
func Count(b []byte, c byte) int { return bytes.Count(b, []byte{c}) }

// Index returns the offset of the first needle in b, or -1.
func Index(b, needle []byte) int { return bytes.Index(b, needle) }
