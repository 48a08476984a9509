package wasm

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/nacre-sh/nacre/internal/boundary/boundarytest"
)

// imagesHeld counts the mappings and descriptors of images.
func imagesHeld() int {
	held := string(must(os.ReadFile("/proc/self/maps")))
	for _, fd := range must(filepath.Glob("/proc/self/fd/*")) {
		target, _ := os.Readlink(fd)
		held += target
	}
	return strings.Count(held, "memfd:nacre-image")
}

func TestCloseLeavesNoMappingOrDescriptor(t *testing.T) {
	r := newTestRuntime(t)
	for _, args := range [][]string{{"runs"}, {"panic"}, {"keep", "x", "50000000"}, {"allocate", "1000000"}} {
		p := boundarytest.New(args...)
		p.Limit = 100 << 20
		_, _ = run(r.NewPool(), p)
	}
	if imagesHeld() == 0 {
		t.Skip("this system gives no memfd")
	}
	if r.Close(); imagesHeld() != 0 {
		t.Errorf("%d are left", imagesHeld())
	}
}
