package bulk

import "unsafe"

//go:wasmimport nacre bulk
//go:noescape
func cross(op Op, x int64, a unsafe.Pointer, aLen uint32, b unsafe.Pointer, bLen uint32, c unsafe.Pointer, cLen uint32) int64
