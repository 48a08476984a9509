package wasm

import (
	"bytes"
	"errors"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/nacre-sh/nacre/internal/boundary/boundarytest"
	"github.com/nacre-sh/nacre/internal/bundle"
	"github.com/nacre-sh/nacre/internal/guest"
)

func TestInstancesStayWarmOnlyWithinTheirPool(t *testing.T) {
	r := newTestRuntime(t)
	first, second := r.NewPool(), r.NewPool()
	got := output(t, first, "runs") + output(t, first, "runs") + output(t, second, "runs")
	if got != "1\n2\n1\n" {
		t.Errorf("runs seen: %q", got)
	}
}

// The tables are not compared, because the post-link step refuses code that can change them.
func TestResetLeavesNothingOfAShell(t *testing.T) {
	const secret = "the first shell's secret"
	for name, copies := range map[string]string{"small": "1", "grown": "400000", "moved": "2000000"} {
		t.Run(name, func(t *testing.T) {
			r := newTestRuntime(t)
			pool := r.NewPool()
			output(t, pool, "runs")
			inst := pool.warm[0]
			output(t, pool, "keep", secret, copies)
			if name != "moved" && !bytes.Contains(inst.bytes, []byte(secret)) {
				t.Fatal("the secret never reached the memory")
			}
			pool.Close()

			if must(inst.program.freshInstance()) != inst {
				t.Fatal("the instance was not passed on")
			}
			defer inst.close()
			image := inst.program.bundle.Image
			for i, g := range inst.globals {
				if g.Get() != image.Globals[i] {
					t.Errorf("global %d is %d, want %d", i, g.Get(), image.Globals[i])
				}
			}
			// What lies beyond the end counts too, since the next Shell can grow into it.
			const growth = 1000
			inst.process = boundarytest.New()
			if pages, _ := inst.module.Memory().Grow(growth); int64(pages)*bundle.PageSize != image.Size {
				t.Errorf("the memory has %d pages, want %d bytes", pages, image.Size)
			}
			want := make([]byte, image.Size+growth*bundle.PageSize)
			image.CopyTo(want)
			if got, _ := inst.module.Memory().Read(0, uint32(len(want))); !bytes.Equal(got, want) {
				t.Error("the memory differs from the image")
			}
		})
	}
}

func TestEveryKindOfMemoryGrowsAndResets(t *testing.T) {
	content := &bundle.Image{Size: 3 * bundle.PageSize, Chunks: []bundle.Chunk{{Offset: 70_000, Data: []byte("image")}}}
	im := newImage(content)
	defer im.close()
	for _, m := range []memory{im.newMemory(), newHeapMemory(content)} {
		want := make([]byte, content.Size)
		content.CopyTo(want)
		fresh := slices.Clone(want)
		for _, size := range []int{len(want), 1 << 20, 40 << 20, 170 << 20} {
			want = append(want, make([]byte, size-len(want))...)
			got := m.grow(size)
			if !bytes.Equal(got, want) {
				t.Fatalf("%T: wrong after growing to %d", m, size)
			}
			for _, at := range []int{size >> 20, size - 1} {
				got[at], want[at] = 1, 1
			}
		}
		if !bytes.Equal(m.reset(true), fresh) {
			t.Errorf("%T: wrong after a reset", m)
		}
		m.free()
	}
}

func TestIdlePoolGivesItsInstancesBack(t *testing.T) {
	r := newTestRuntime(t)
	pool := r.NewPool()
	pool.idleTime = time.Millisecond
	output(t, pool, "runs")
	inst := <-r.programs[0].ready
	inst.recycle()
	if got := output(t, pool, "runs"); got != "1\n" {
		t.Errorf("runs seen: %q", got)
	}
}

func TestPoolIsBounded(t *testing.T) {
	const processes = 50
	pool := newTestRuntime(t).NewPool()
	var running, all sync.WaitGroup
	running.Add(processes)
	for range processes {
		p := boundarytest.New("runs")
		p.OnOutput = func() {
			running.Done()
			running.Wait()
		}
		all.Go(func() { must(run(pool, p)) })
	}
	all.Wait()
	if len(pool.warm) == 0 || len(pool.warm) == processes || pool.warmBytes > maxWarmInPool {
		t.Errorf("the pool keeps %d instances, of %d bytes", len(pool.warm), pool.warmBytes)
	}
	if pool.Close(); pool.runtime.warmBytes != 0 {
		t.Errorf("%d bytes are warm after Close", pool.runtime.warmBytes)
	}
}

func TestInstancesOfABurstAreKeptResetWithinTheLimit(t *testing.T) {
	const processes = maxReady + maxSpares + 4
	r := newTestRuntime(t)
	for burst := range 2 {
		var running, all sync.WaitGroup
		running.Add(processes)
		for range processes {
			pool, p := r.NewPool(), boundarytest.New("runs")
			pool.Close() // so that it keeps nothing warm
			p.OnOutput = func() {
				running.Done()
				running.Wait()
			}
			all.Go(func() {
				if must(run(pool, p)); p.Stdout.String() != "1\n" {
					t.Errorf("runs seen: %q", &p.Stdout)
				}
			})
		}
		if all.Wait(); len(r.surplus.warm) != 4 {
			t.Errorf("burst %d leaves a surplus of %d", burst, len(r.surplus.warm))
		}
	}
	if r.LimitWarm(0); len(r.surplus.warm) != 0 {
		t.Errorf("a surplus of %d passes the limit", len(r.surplus.warm))
	}
}

func TestLowerLimitTakesFromTheLargestPool(t *testing.T) {
	r := newTestRuntime(t)
	small, large := r.NewPool(), r.NewPool()
	output(t, small, "runs")
	output(t, large, "keep", "ten bytes.", "400000")
	r.LimitWarm(r.warmBytes - 1)
	if len(small.warm) != 1 || len(large.warm) != 0 {
		t.Errorf("the small pool keeps %d instances, and the large one %d", len(small.warm), len(large.warm))
	}
}

func TestCrowdedPoolsKeepOnlySmallInstances(t *testing.T) {
	r := newTestRuntime(t)
	pools := []*Pool{r.NewPool(), r.NewPool(), r.NewPool(), r.NewPool(), r.NewPool(), r.NewPool(), r.NewPool(), r.NewPool(), r.NewPool()}
	r.LimitWarm(32 << 20)
	for _, pool := range pools {
		output(t, pool, "runs")
	}
	small, grown := r.NewPool(), r.NewPool()
	output(t, grown, "keep", "ten bytes.", "400000")
	output(t, small, "runs")
	if len(small.warm) != 1 || len(grown.warm) != 0 {
		t.Errorf("kept %d small and %d grown instances", len(small.warm), len(grown.warm))
	}
}

func TestCloseLetsARunningProcessFinish(t *testing.T) {
	r := newTestRuntime(t)
	pool := r.NewPool()
	p := boundarytest.New("runs")
	p.OnOutput = func() { r.Close() }
	if _, err := run(pool, p); err != nil || r.programs != nil || r.warmBytes != 0 {
		t.Errorf("got %v, with %d programs and %d bytes left", err, len(r.programs), r.warmBytes)
	}
	if _, err := run(pool, boundarytest.New("runs")); !errors.Is(err, ErrClosed) {
		t.Errorf("after Close: %v", err)
	}
}

func TestKillEndsTheWaitForACompile(t *testing.T) {
	p, release := boundarytest.New("runs"), make(chan struct{})
	r := must(NewRuntime(Config{Progress: func(string, bool) {
		p.Stop()
		<-release
	}}))
	defer r.Close()
	defer close(release)
	if _, err := run(r.NewPool(), p); !errors.Is(err, errKilled) {
		t.Errorf("got %v", err)
	}
}

func TestDamagedModuleIsAnError(t *testing.T) {
	binary := must(builtGuest()).Binary
	for _, b := range [][]byte{nil, binary[:len(binary)/2]} {
		if err := newTestRuntime(t).Warm(t.Context(), &guest.Module{Binary: b}); !errors.Is(err, bundle.ErrMalformed) {
			t.Errorf("got %v", err)
		}
	}
}
