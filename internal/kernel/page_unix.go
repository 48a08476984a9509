//go:build unix

package kernel

import "syscall"

// mapPage returns pageSize zero bytes, from Go's heap if the system has no mapping to spare.
func mapPage() []byte {
	page, err := syscall.Mmap(-1, 0, pageSize, syscall.PROT_READ|syscall.PROT_WRITE, syscall.MAP_ANON|syscall.MAP_PRIVATE)
	if err != nil {
		return make([]byte, pageSize)
	}
	return page
}

func unmapPage(page []byte) {
	_ = syscall.Munmap(page) // refuses, harmlessly, a slice that Mmap did not return
}
