//go:build !unix

package kernel

func mapPage() []byte { return make([]byte, pageSize) }

func unmapPage([]byte) {}
