// Package store keeps shells in NATS JetStream, embedded or external, and decides which node may run
// each. A shell is a log on one subject, and every write to it names the record that it follows. So
// the write by which a node takes a shell over is also what fences the last one out.
// docs/storage.md has the format and the protocol.
package store

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	"github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
)

// Config configures a Store.
type Config struct {
	// Dir is the node's data directory, which it locks. The embedded server keeps its files there.
	Dir string
	// URL lists the servers of an external NATS, with commas between. Without it one is embedded.
	URL string
	// Credentials names a NATS credentials file, and CA a PEM file of the authorities to trust.
	Credentials, CA string
	// Replicas is how many copies a new store keeps: by default 3 in a cluster, and otherwise 1.
	Replicas int
	// Advertise is the URL at which other nodes reach this one.
	Advertise string
	// Lease is how long a node may be silent before others take its shells. Zero is DefaultLease.
	Lease  time.Duration
	Logger *slog.Logger
}

// DefaultLease is the default of Config.Lease.
const DefaultLease = 6 * time.Second

// The errors that callers tell apart.
var (
	ErrNotFound = errors.New("no such shell")
	// ErrUnavailable is worth a retry. After a write, it leaves open whether that took effect.
	ErrUnavailable = errors.New("the shell is unavailable for now")

	errTaken = fmt.Errorf("%w: another node has taken it over; try again", ErrUnavailable)
)

// ElsewhereError says that another node holds the shell.
type ElsewhereError struct {
	// URL is that node's Config.Advertise.
	URL string
}

func (e *ElsewhereError) Error() string { return "the shell is held by the node at " + e.URL }

// Store is one node's way into the shared state. It is safe for concurrent use.
type Store struct {
	config Config
	server *server.Server // nil unless it is embedded
	conn   *nats.Conn
	js     jetstream.JetStream
	shells jetstream.Stream
	lease  *lease
	peers  *peers
	index  *index

	// unsettled has the Keys whose last write from here failed, and so may yet take effect.
	unsettled      sync.Map
	records, bytes atomic.Int64
	// broken says that the embedded server has failed to write, after which it stores no shell.
	broken atomic.Bool

	stop    context.CancelFunc
	working sync.WaitGroup
	closers []func() // in the order of opening
}

// Open connects to NATS or starts it, and returns once this node has a lease and knows every shell.
func Open(ctx context.Context, config Config) (_ *Store, err error) {
	config.Lease, config.Logger = cmp.Or(config.Lease, DefaultLease), cmp.Or(config.Logger, slog.Default())
	if config.Lease < minLease || config.Lease > maxLease {
		return nil, fmt.Errorf("a lease of %v is out of range: give one from %v to %v", config.Lease, minLease, maxLease)
	}
	life, stop := context.WithCancel(context.WithoutCancel(ctx))
	s := &Store{config: config, index: newIndex(), stop: stop}
	defer func() {
		if err != nil {
			s.shutDown()
		}
	}()
	seat, unlock, err := lockDir(config.Dir, config.Advertise)
	if err != nil {
		return nil, err
	}
	s.closers = append(s.closers, unlock)
	if err := s.connect(); err != nil {
		return nil, err
	}
	if s.shells, err = s.openStream(ctx, shellStream); err != nil {
		return nil, err
	}
	nodes, err := s.openStream(ctx, nodeStream)
	if err != nil {
		return nil, err
	}
	s.lease, s.peers = newLease(s.js, nodes, config, seat), newPeers(s.js, nodes, config.Logger)
	// The lock shows that whoever last sat here has stopped, and that no other node uses an embedded server.
	stopped := func(p peer) bool { return s.embedded() || p.Seat == seat }
	if err := retry(ctx, func(ctx context.Context) error { return s.peers.survey(ctx, "", stopped) }); err != nil {
		return nil, err
	}
	if err := retry(ctx, s.lease.renew); err != nil {
		return nil, err
	}
	for _, work := range []func(context.Context){s.keepLease, s.watchPeers, s.follow, s.tidyOften} {
		s.working.Go(func() { work(life) })
	}
	if err := s.catchUp(ctx, shellPrefix+">"); err != nil {
		return nil, err
	}
	if version := s.index.newer.Load(); version != 0 { // its lists and limits would leave those shells out
		return nil, newerFormat(version)
	}
	return s, nil
}

func (s *Store) embedded() bool { return s.config.URL == "" }

// Close gives up the lease, so that other nodes can take this one's shells at once.
func (s *Store) Close() {
	s.stop()
	s.working.Wait()
	ctx, cancel := context.WithTimeout(context.Background(), 2*time.Second)
	defer cancel()
	if err := retry(ctx, s.lease.end); err != nil {
		s.config.Logger.Warn("could not give up the lease, so other nodes will wait for it to run out", "error", err)
	}
	s.shutDown()
}

func (s *Store) shutDown() {
	s.stop()
	s.working.Wait()
	for i := len(s.closers) - 1; i >= 0; i-- {
		s.closers[i]()
	}
}

// Written returns how many records, and bytes of data, this node has added to shells' logs.
func (s *Store) Written() (records, bytes int64) { return s.records.Load(), s.bytes.Load() }

// patience is how long an operation is tried. It outlasts the election of a new NATS leader.
const patience = 20 * time.Second

// final marks an error that another try would not mend.
type final struct{ error }

// retry calls try, each time with a deadline, until it succeeds or fails for good.
func retry(ctx context.Context, try func(context.Context) error) error {
	giveUp := time.Now().Add(patience)
	for timeout, pause := time.Second, 5*time.Millisecond; ; pause = min(2*pause, 250*time.Millisecond) {
		attempt, cancel := context.WithTimeout(ctx, timeout)
		err := try(attempt)
		if attempt.Err() != nil {
			timeout = min(2*timeout, 4*time.Second)
		}
		cancel()
		switch last, isFinal := errors.AsType[final](err); {
		case err == nil:
			return nil
		case isFinal:
			return last.error
		case time.Now().After(giveUp), errors.Is(err, nats.ErrConnectionClosed):
			return fmt.Errorf("%w: NATS failed: %v; try again", ErrUnavailable, err)
		}
		select {
		case <-time.After(pause):
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

// Every calls work at intervals until ctx ends.
func Every(ctx context.Context, interval time.Duration, work func()) {
	for ticks := time.Tick(interval); ctx.Err() == nil; {
		select {
		case <-ticks:
			work()
		case <-ctx.Done():
		}
	}
}

// isConflict reports that a write's subject did not end with the record that it expected. A cluster
// gives another code while a write is merely in flight, which is no verdict.
func isConflict(err error) bool {
	refusal, ok := errors.AsType[*jetstream.APIError](err)
	return ok && refusal.ErrorCode == jetstream.JSErrCodeStreamWrongLastSequence
}
