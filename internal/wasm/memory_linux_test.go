package wasm

import (
	"bytes"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/sys/unix"

	"github.com/nacre-sh/nacre/internal/boundary/boundarytest"
	"github.com/nacre-sh/nacre/internal/bundle"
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

func TestResetsLeaveNoWriteBehind(t *testing.T) {
	content := &bundle.Image{Size: 6 * bundle.PageSize, Chunks: []bundle.Chunk{{Offset: 70_000, Data: []byte("image")}}}
	im := newImage(content)
	defer im.close()
	if im.scrubber == nil {
		t.Skip("this system does not report written pages")
	}
	const most = 8 << 20
	want := make([]byte, most)
	content.CopyTo(want)
	random := rand.New(rand.NewPCG(1, 2))
	m := im.newMemory()
	defer m.free()
	for round := range 100 {
		b := m.grow(int(content.Size) + random.IntN(80)*bundle.PageSize)
		for range 1 << random.IntN(12) {
			b[random.IntN(len(b))]++
		}
		if round%5 == 0 {
			_ = unix.Madvise(b, unix.MADV_PAGEOUT) // where there is swap
		}
		m.reset(round%7 != 0)
		// Reading maps pages, which would soon leave too many to scrub, so not every round looks.
		if round%3 == 0 {
			if !bytes.Equal(m.(*mappedMemory).space[:most], want) {
				t.Fatalf("round %d: the memory differs from the image", round)
			}
			m.reset(false)
		}
	}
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
