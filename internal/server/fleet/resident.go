package fleet

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"sync/atomic"
	"time"

	"github.com/nacre-sh/nacre/internal/control"
	"github.com/nacre-sh/nacre/internal/fsys"
	"github.com/nacre-sh/nacre/internal/kernel"
	"github.com/nacre-sh/nacre/internal/server/store"
	"github.com/nacre-sh/nacre/interp"
	"github.com/nacre-sh/nacre/interp/tool"
)

// resident is a shell in memory.
type resident struct {
	shell    *interp.Shell
	tools    *tool.Set
	kernel   *kernel.Kernel
	state    func() []byte
	revision uint64
	ungovern func()

	// These belong to the holder of the slot's turn, apart from log.Held and log.Lost.
	log      *store.Log
	journal  fsys.Journal
	receipts receipts
	active   time.Time // when it was last known to have a Hold or a process

	storedUse atomic.Int64 // log.Info().Used, in Unix milliseconds
	// halted says that work was cut short, so that nothing more may be saved.
	halted atomic.Bool
	// evicting sends an observer to wait for the turn.
	evicting atomic.Bool
	// users are the slot and the Holds. The last closes the Shell, so files never vanish under a reader.
	users atomic.Int32
}

// load claims a shell and reads it into its slot, whose turn the caller has.
func (f *Fleet) load(ctx context.Context, s *slot, t Tenant) error {
	if f.config.AwaitLoad != nil {
		done, err := f.config.AwaitLoad(ctx, s.key.Tenant)
		if err != nil {
			return err
		}
		defer done()
	}
	log, err := f.store.Claim(ctx, s.key)
	if err != nil {
		return err
	}
	if f.config.Admit != nil {
		done, err := f.config.Admit(ctx, s.key.Tenant, log.Info().Bytes)
		if err != nil {
			return err
		}
		defer done()
	}
	r := &resident{log: log, revision: t.Revision, ungovern: func() {}}
	if r.shell, err = f.config.Engine.NewShell(ctx, t.Shell(s.key.ID)); err != nil {
		return err
	}
	step, done := f.pace(s.key.Tenant)
	defer done()
	if err = r.replay(ctx, step); err == nil {
		r.tools, err = tool.New(r.shell, t.Tools)
	}
	if err != nil {
		_ = r.shell.Close() // err is the cause
		return err
	}
	if f.config.Govern != nil {
		r.ungovern = f.config.Govern(s.key.Tenant, r.shell)
	}
	r.storedUse.Store(log.Info().Used.UnixMilli())
	r.users.Store(1)
	s.resident.Store(r)
	f.residents.Add(1)
	f.loads.Add(1)
	return nil
}

func (r *resident) replay(ctx context.Context, step func(bytes int)) error {
	inside := control.Of[interp.Request, interp.Result](r.shell)
	r.kernel, r.state, r.journal = inside.Kernel, inside.CopyState, inside.Journal()
	var in *bufio.Reader
	err := r.log.Replay(ctx, func(commit io.Reader) error {
		if in == nil {
			in = bufio.NewReader(nil)
		}
		in.Reset(pacedReader{commit, step})
		if err := r.receipts.read(in); err != nil {
			return err
		}
		return r.journal.Replay(in)
	})
	if err != nil {
		return err
	}
	state, err := r.journal.Resume()
	if err != nil {
		return fmt.Errorf("%w: %w", ErrUnfit, err)
	}
	inside.SetState(state)
	return nil
}

func (r *resident) changed() bool { return r.journal.Changed(r.state()) }

// save commits what has changed, with a receipt if there is one. The caller has the turn.
func (f *Fleet) save(ctx context.Context, s *slot, r *resident, added *receipt) error {
	if r.halted.Load() {
		return errStopped
	}
	if added == nil && !r.changed() {
		return nil
	}
	return f.write(ctx, s, r, added, time.Now())
}

func (f *Fleet) write(ctx context.Context, s *slot, r *resident, added *receipt, used time.Time) error {
	t, _ := f.config.Tenant(s.key.Tenant)
	commit, err := r.capture(added)
	if err == nil {
		commit.MaxBytes, commit.Used, commit.Write = t.MaxBytes, used, f.paced(s.key.Tenant, commit.Write)
		err = r.log.Append(context.WithoutCancel(ctx), commit)
	}
	if err != nil {
		f.failures.Add(1)
		f.logger.Warn("dropped a shell's unsaved changes", "tenant", s.key.Tenant, "shell", s.key.ID, "error", err)
		f.drop(s)
		return err
	}
	r.storedUse.Store(used.UnixMilli())
	if f.commits.Add(1); commit.Whole {
		f.compactions.Add(1)
	}
	return nil
}

// capture makes a commit: the receipts that it adds, and then the journal's delta.
func (r *resident) capture(added *receipt) (commit store.Commit, err error) {
	var adds []*receipt
	if added != nil {
		r.receipts.add(added)
		adds = []*receipt{added}
	}
	commit.Bytes = r.size()
	if commit.Whole = r.log.NeedsWhole(commit.Bytes); commit.Whole {
		adds = r.receipts.all()
	}
	delta, err := r.journal.Capture(r.state(), commit.Whole)
	commit.Write = commitWriter(adds, delta)
	return commit, err
}

func (r *resident) size() int64 { return r.journal.Size(r.state()) + r.receipts.size() }

func commitWriter(adds []*receipt, delta func(io.Writer) error) func(io.Writer) error {
	return func(w io.Writer) error {
		if err := writeReceipts(w, adds); err != nil {
			return err
		}
		return delta(w)
	}
}

// copy makes the first commit of a fork.
func (r *resident) copy(ctx context.Context) (store.Commit, error) {
	fork, err := r.shell.Fork(ctx)
	if err != nil {
		return store.Commit{}, err
	}
	inside := control.Of[interp.Request, interp.Result](fork)
	journal, state := inside.Journal(), inside.CopyState()
	delta, err := journal.Capture(state, true)
	commit := store.Commit{Whole: true, Write: commitWriter(nil, delta), Bytes: journal.Size(state), Used: time.Now()}
	return commit, errors.Join(err, fork.Close())
}

// endWork ends every run and job, and refuses more. The files can still be read.
func (r *resident) endWork() {
	r.kernel.Close()
	r.tools.Close()
}

func (r *resident) halt() {
	r.halted.Store(true)
	r.endWork()
}

// retain adds a user, unless the last has gone.
func (r *resident) retain() bool {
	for {
		if n := r.users.Load(); n == 0 || r.users.CompareAndSwap(n, n+1) {
			return n > 0
		}
	}
}

func (r *resident) release() {
	if r.users.Add(-1) == 0 {
		_ = r.shell.Close() // only the removal of its scratch directory can fail
		r.ungovern()
	}
}
