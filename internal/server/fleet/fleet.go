// Package fleet keeps the shells that are in this node's memory, and saves them to the store.
//
// A request takes a [Hold] on a shell, uses it, commits, and only then answers:
//
//	hold, err := shells.Acquire(ctx, tenant, id)
//	defer hold.Release()
//	result, err := hold.Shell.Run(ctx, request)
//	err = hold.Commit(ctx)
//
// What is saved is what a snapshot holds: the variables, /tmp, $HOME and the overlays. So a workspace
// in memory must be an overlay, on an empty file system.
package fleet

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	"github.com/nacre-sh/nacre/internal/server/store"
	"github.com/nacre-sh/nacre/interp"
	"github.com/nacre-sh/nacre/interp/tool"
)

// Config configures a Fleet.
type Config struct {
	Engine *interp.Engine
	Store  store.Config
	// Tenant returns a tenant's settings as they are now. It is called for each request.
	Tenant func(name string) (t Tenant, exists bool)

	// Idle is how long an unused shell stays in memory, and Expire how long it is kept at all. Zero is
	// the default. A shell may outlast Expire by an eighth, which spares a write for each use.
	Idle, Expire time.Duration

	// AwaitLoad, if it is set, goes before a shell is claimed and read, and done follows. Its error is returned to the caller.
	AwaitLoad func(ctx context.Context, tenant string) (done func(), err error)
	// Admit, if it is set, is asked before a shell of about so many bytes is read into memory. Its
	// error is returned to the caller. Otherwise done is called once Govern has been, or the load has failed.
	Admit func(ctx context.Context, tenant string, bytes int64) (done func(), err error)
	// Govern, if it is set, is given each Shell before its first run, and release is called once that has closed.
	Govern func(tenant string, shell *interp.Shell) (release func())
	// Pace, if it is set, is called as a save or a load begins. step is told of each piece, and may wait.
	Pace func(tenant string) (step func(bytes int), done func())
}

// The defaults of Config.
const (
	DefaultIdle   = 5 * time.Minute
	DefaultExpire = 7 * 24 * time.Hour
)

// Tenant is what a Fleet needs to know of one.
type Tenant struct {
	// Shell returns the configuration of the shell with an id, each time that it is read into memory.
	Shell func(id string) interp.ShellConfig
	Tools tool.Config
	// Revision changes when Shell or Tools does. Each shell in memory then finishes its run, loses its
	// jobs, and goes on under the new settings.
	Revision uint64
	// MaxShells and MaxBytes bound what the tenant stores, on all nodes together. Zero is no limit.
	MaxShells int
	MaxBytes  int64
}

type (
	// Info describes a shell.
	Info = store.Info
	// ElsewhereError says that another node holds the shell: send the request there. If that node does
	// not answer, the shell is free once its lease has run out.
	ElsewhereError = store.ElsewhereError
	// LimitError says that the tenant has reached MaxShells or MaxBytes.
	LimitError = store.LimitError
)

// Any call can give these, the errors above, or that of its context. All others are the server's fault.
var (
	// ErrNotFound is also the error for another tenant's shell.
	ErrNotFound = store.ErrNotFound
	// ErrUnavailable is worth a retry. From a commit, it leaves open whether that took effect.
	ErrUnavailable = store.ErrUnavailable
	// ErrUnfit says that the tenant's mounts or limits no longer have room for the shell's files.
	// Those are kept, and the shell can still be deleted.
	ErrUnfit = errors.New("the shell does not fit its tenant's present settings")

	errClosing = fmt.Errorf("%w: this node is shutting down; try again", ErrUnavailable)
	errStopped = fmt.Errorf("%w: it was closed during the call, whose changes were not kept; try again", ErrUnavailable)
)

// Fleet is safe for concurrent use.
type Fleet struct {
	config Config
	store  *store.Store
	logger *slog.Logger

	mu      sync.Mutex
	slots   map[store.Key]*slot
	closing atomic.Bool // set under mu
	calls   sync.WaitGroup

	stop     context.CancelFunc
	sweepers sync.WaitGroup

	residents, loads, evictions, expired, commits, compactions, failures atomic.Int64
}

// Open opens the store, and returns a Fleet that must be closed.
func Open(ctx context.Context, config Config) (*Fleet, error) {
	config.Idle, config.Expire = cmp.Or(config.Idle, DefaultIdle), cmp.Or(config.Expire, DefaultExpire)
	if config.Idle < 0 || config.Expire < 0 {
		return nil, errors.New("the idle time or the expiry is negative: give a positive one")
	}
	s, err := store.Open(ctx, config.Store)
	if err != nil {
		return nil, err
	}
	life, stop := context.WithCancel(context.WithoutCancel(ctx))
	f := &Fleet{config: config, store: s, logger: cmp.Or(config.Store.Logger, slog.Default()), slots: make(map[store.Key]*slot), stop: stop}
	f.startSweepers(life)
	return f, nil
}

// enter begins a call that writes to a shell that has no slot yet. The caller must call f.calls.Done.
func (f *Fleet) enter(name string) (Tenant, error) {
	t, exists := f.config.Tenant(name)
	f.mu.Lock()
	defer f.mu.Unlock()
	switch {
	case !exists:
		return t, ErrNotFound
	case f.closing.Load():
		return t, errClosing
	}
	f.calls.Add(1)
	return t, nil
}

// Create makes an empty shell. It takes no memory until it is used.
func (f *Fleet) Create(ctx context.Context, tenant string) (Info, error) {
	t, err := f.enter(tenant)
	if err != nil {
		return Info{}, err
	}
	defer f.calls.Done()
	log, err := f.store.Create(ctx, tenant, t.MaxShells, false)
	if err != nil {
		return Info{}, err
	}
	return log.Info(), nil
}

// Fork makes a shell with the variables and files of another, once that one's run has ended. The two
// share nothing in the store.
func (f *Fleet) Fork(ctx context.Context, tenant, id string) (Info, error) {
	t, err := f.enter(tenant)
	if err != nil {
		return Info{}, err
	}
	defer f.calls.Done()
	hold, err := f.Acquire(ctx, tenant, id)
	if err != nil {
		return Info{}, err
	}
	commit, err := hold.resident.copy(ctx)
	if hold.Release(); err != nil {
		return Info{}, err
	}
	log, err := f.store.Create(ctx, tenant, t.MaxShells, true)
	if err != nil {
		return Info{}, err
	}
	ctx, commit.MaxBytes, commit.Write = context.WithoutCancel(ctx), t.MaxBytes, f.paced(tenant, commit.Write)
	if err := log.Append(ctx, commit); err != nil {
		_ = log.Delete(ctx) // or else the store tidies it away
		return Info{}, err
	}
	return log.Info(), nil
}

// Get describes a shell, on any node, without counting as a use.
func (f *Fleet) Get(ctx context.Context, tenant, id string) (Info, error) {
	return f.store.Get(ctx, store.Key{Tenant: tenant, ID: id})
}

// List describes up to limit of a tenant's shells, oldest first, beginning after the id after.
func (f *Fleet) List(ctx context.Context, tenant, after string, limit int) (shells []Info, more bool, err error) {
	return f.store.List(ctx, tenant, after, limit)
}

// Delete stops a shell's run and jobs, and removes it and its data.
func (f *Fleet) Delete(ctx context.Context, tenant, id string) error {
	s, err := f.pin(store.Key{Tenant: tenant, ID: id})
	if err != nil {
		return err
	}
	defer f.unpin(s)
	if err := s.seize(ctx); err != nil {
		return err
	}
	defer s.endTurn()
	if f.closing.Load() {
		return errClosing
	}
	f.drop(s)
	log, err := f.store.Claim(ctx, s.key)
	if err != nil {
		return err
	}
	return log.Delete(context.WithoutCancel(ctx))
}

// Healthy reports whether this node can serve: it is not closing, and has lately written to NATS.
func (f *Fleet) Healthy() bool { return !f.closing.Load() && f.store.Healthy() }

// Usage returns how many shells and bytes a tenant stores, on all nodes together.
func (f *Fleet) Usage(tenant string) store.Usage { return f.store.Usage(tenant) }

// Stats are this node's figures. All but Resident count from its start.
type Stats struct {
	// Resident shells are in memory now.
	Resident int64
	// Loads brought a shell into memory, and Evictions sent one away for being idle or to make room.
	Loads, Evictions int64
	Expired          int64
	// Commits saved changes. Compactions are those that rewrote a whole shell.
	Commits, Compactions, FailedCommits int64
	// Records and Bytes have been written to the shells' logs.
	Records, Bytes int64
}

// Stats returns the figures now.
func (f *Fleet) Stats() Stats {
	records, bytes := f.store.Written()
	return Stats{
		Resident: f.residents.Load(), Loads: f.loads.Load(), Evictions: f.evictions.Load(), Expired: f.expired.Load(),
		Commits: f.commits.Load(), Compactions: f.compactions.Load(), FailedCommits: f.failures.Load(), Records: records, Bytes: bytes,
	}
}
