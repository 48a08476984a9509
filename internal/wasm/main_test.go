package wasm

import (
	"context"
	"errors"
	"fmt"
	"os"
	"sync"
	"testing"

	"go.uber.org/goleak"

	"github.com/nacre-sh/nacre/internal/boundary/boundarytest"
	"github.com/nacre-sh/nacre/internal/gowasm"
	"github.com/nacre-sh/nacre/internal/guest"
)

// sharedCache lets the tests compile each module once between them.
var sharedCache string

func TestMain(m *testing.M) {
	var err error
	if sharedCache, err = os.MkdirTemp("", "nacre-test"); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	goleak.VerifyTestMain(m, goleak.Cleanup(func(code int) {
		os.RemoveAll(sharedCache)
		os.Exit(code)
	}))
}

var linkedGuest = sync.OnceValues(func() ([]byte, error) {
	return gowasm.Build(context.Background(), "./testdata/guest", gowasm.Reactor)
})

var builtGuest = sync.OnceValues(func() (*guest.Module, error) {
	binary, err := linkedGuest()
	if err == nil {
		binary, err = Build(context.Background(), binary)
	}
	return &guest.Module{Name: "test", Binary: binary}, err
})

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func newTestRuntime(t testing.TB) *Runtime {
	r := must(NewRuntime(Config{CacheDir: sharedCache}))
	t.Cleanup(func() { r.Close() })
	return r
}

var errKilled = errors.New("killed")

// asProcess calls f on a goroutine of its own, and gives errKilled if that is ended.
func asProcess(f func() (int, error)) (code int, err error) {
	err = errKilled
	var wg sync.WaitGroup
	wg.Go(func() { code, err = f() })
	wg.Wait()
	return code, err
}

func run(pool *Pool, p Process) (int, error) {
	return asProcess(func() (int, error) { return pool.Run(must(builtGuest()), p) })
}

// output runs the test guest, which must succeed.
func output(t *testing.T, pool *Pool, args ...string) string {
	t.Helper()
	p := boundarytest.New(args...)
	if code, err := run(pool, p); code != 0 || err != nil {
		t.Fatalf("%q: exit %d, %v", args, code, err)
	}
	return p.Stdout.String()
}
