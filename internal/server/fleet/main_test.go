package fleet_test

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"os"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/spf13/afero"

	"github.com/nacre-sh/nacre/internal/server/fleet"
	"github.com/nacre-sh/nacre/interp"
	"github.com/nacre-sh/nacre/policy"
	"github.com/nacre-sh/nacre/vfs"
)

const acme = "acme"

var engine *interp.Engine

func TestMain(m *testing.M) {
	var err error
	if engine, err = interp.NewEngine(context.Background(), interp.EngineConfig{}); err != nil {
		panic(err)
	}
	code := m.Run()
	engine.Close()
	os.Exit(code)
}

// node is a Fleet with one tenant, whose settings a test can change.
type node struct {
	*fleet.Fleet
	t        testing.TB
	tenant   atomic.Pointer[fleet.Tenant]
	governed atomic.Int32
	closed   sync.Once
}

func workspace(p policy.Policy) func(string) interp.ShellConfig {
	p.Profile = cmp.Or(p.Profile, policy.Overlay)
	return func(string) interp.ShellConfig {
		return interp.ShellConfig{Mounts: []vfs.Mount{{Path: "/workspace", FS: afero.NewMemMapFs()}}, Dir: "/workspace", Policy: p}
	}
}

func start(t testing.TB, config fleet.Config) *node {
	t.Helper()
	n := &node{t: t}
	n.tenant.Store(&fleet.Tenant{Shell: workspace(policy.Policy{})})
	if config.Store.Dir == "" {
		config.Store.Dir = t.TempDir()
	}
	config.Engine, config.Store.Logger = engine, slog.New(slog.NewTextHandler(t.Output(), nil))
	config.Store.Lease = cmp.Or(config.Store.Lease, time.Minute)
	config.Tenant = func(string) (fleet.Tenant, bool) { return *n.tenant.Load(), true }
	config.Govern = func(string, *interp.Shell) func() {
		n.governed.Add(1)
		return func() { n.governed.Add(-1) }
	}
	var err error
	n.Fleet, err = fleet.Open(t.Context(), config)
	check(t, err)
	t.Cleanup(func() {
		n.close(context.Background())
		eventually(t, "the closing of every shell", func() bool { return n.governed.Load() == 0 })
	})
	return n
}

func (n *node) close(ctx context.Context) { n.closed.Do(func() { n.Close(ctx) }) }

func (n *node) change(edit func(*fleet.Tenant)) {
	next := *n.tenant.Load()
	edit(&next)
	n.tenant.Store(&next)
}

func (n *node) create() string {
	n.t.Helper()
	info, err := n.Create(n.t.Context(), acme)
	check(n.t, err)
	return info.ID
}

func (n *node) acquire(id string) *fleet.Hold {
	n.t.Helper()
	hold, err := n.Acquire(n.t.Context(), acme, id)
	check(n.t, err)
	n.t.Cleanup(hold.Release)
	return hold
}

func (n *node) try(id, script string) (string, error) {
	hold, err := n.Acquire(n.t.Context(), acme, id)
	if err != nil {
		return "", err
	}
	defer hold.Release()
	result, err := hold.Shell.Run(n.t.Context(), interp.Request{Script: script})
	return string(result.Stdout) + string(result.Stderr), errors.Join(err, hold.Commit(n.t.Context()))
}

func (n *node) run(id, script, want string) {
	n.t.Helper()
	got, err := n.try(id, script)
	check(n.t, err)
	equal(n.t, script, got, want)
}

func (n *node) evictAll() {
	n.t.Helper()
	eventually(n.t, "the eviction", func() bool {
		n.Evict(acme, func() bool { return false })
		return n.Stats().Resident == 0
	})
}

// startRun returns once a script has made /tmp/started, with a function that waits for its commit.
func (n *node) startRun(id, script string) (wait func() error) {
	done := make(chan error, 1)
	go func() {
		_, err := n.try(id, script)
		done <- err
	}()
	watch, err := n.Observe(n.t.Context(), acme, id)
	check(n.t, err)
	defer watch.Release()
	eventually(n.t, "the run's start", func() bool { _, err := watch.Shell.Files().Stat("/tmp/started"); return err == nil })
	return func() error { return <-done }
}

func check(t testing.TB, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

func equal[T comparable](t testing.TB, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Fatalf("%s: got %#v, want %#v", what, got, want)
	}
}

func errOf[T any](_ T, err error) error { return err }

func is(t testing.TB, err, want error) {
	t.Helper()
	if !errors.Is(err, want) {
		t.Fatalf("got the error %v, want %v", err, want)
	}
}

func as[E error](t testing.TB, err error) E {
	t.Helper()
	found, ok := errors.AsType[E](err)
	if !ok {
		t.Fatalf("got the error %v, want a %T", err, found)
	}
	return found
}

func eventually(t testing.TB, what string, done func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !done(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("never came about: " + what)
		}
	}
}
