package store

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/nats-io/nats.go/jetstream"
)

// index holds the last record of every shell, from the headers of all that any node writes. Lists,
// limits and expiry go by it. Who may write a shell never does, since it can be behind.
type index struct {
	mu      sync.Mutex
	tenants map[string]*account
	cursor  uint64        // every record up to here has been applied
	moved   chan struct{} // unless nil, closed when the cursor moves

	newer atomic.Int64 // unless zero, the version of a record that was too new to apply
}

type account struct {
	Usage
	reserved int64 // by this node's commits in progress
	shells   map[string]record
}

func newIndex() *index { return &index{tenants: make(map[string]*account)} }

func (x *index) accountLocked(tenant string) *account {
	if x.tenants[tenant] == nil {
		x.tenants[tenant] = &account{shells: make(map[string]record)}
	}
	return x.tenants[tenant]
}

func (a *account) count(r record, sign int) {
	if r.seq != 0 && r.Kind != deleted {
		a.Shells, a.Bytes = a.Shells+sign, a.Bytes+int64(sign)*r.Bytes
	}
}

func (x *index) get(key Key) record {
	x.mu.Lock()
	defer x.mu.Unlock()
	return x.accountLocked(key.Tenant).shells[key.ID]
}

func (x *index) apply(key Key, r record) {
	x.mu.Lock()
	defer x.mu.Unlock()
	a := x.accountLocked(key.Tenant)
	if old := a.shells[key.ID]; r.seq > old.seq {
		a.count(old, -1)
		a.count(r, 1)
		a.shells[key.ID] = r
	}
}

// forget drops a shell, unless it has had a record since seq.
func (x *index) forget(key Key, seq uint64) {
	x.mu.Lock()
	defer x.mu.Unlock()
	if a := x.accountLocked(key.Tenant); a.shells[key.ID].seq == seq {
		a.count(a.shells[key.ID], -1)
		delete(a.shells, key.ID)
	}
}

// size counts the shells, with those that are deleted or pending.
func (x *index) size() (n uint64) {
	x.mu.Lock()
	defer x.mu.Unlock()
	for _, a := range x.tenants {
		n += uint64(len(a.shells))
	}
	return n
}

// find returns the shells whose records match.
func (x *index) find(match func(Key, record) bool) map[Key]record {
	x.mu.Lock()
	defer x.mu.Unlock()
	found := make(map[Key]record)
	for tenant, a := range x.tenants {
		for id, r := range a.shells {
			if key := (Key{tenant, id}); match(key, r) {
				found[key] = r
			}
		}
	}
	return found
}

func (x *index) advance(seq uint64) {
	x.mu.Lock()
	defer x.mu.Unlock()
	if x.cursor = seq; x.moved != nil {
		close(x.moved)
		x.moved = nil
	}
}

// await waits until the cursor has reached seq. It gives up if that stands still for too long.
func (x *index) await(ctx context.Context, seq uint64) error {
	for {
		x.mu.Lock()
		if x.moved == nil {
			x.moved = make(chan struct{})
		}
		cursor, moved := x.cursor, x.moved
		x.mu.Unlock()
		if cursor >= seq {
			return nil
		}
		select {
		case <-moved:
		case <-time.After(patience):
			return fmt.Errorf("%w: this node's list of shells is behind; try again", ErrUnavailable)
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

// follow feeds the index, from where it left off whenever the feed breaks.
func (s *Store) follow(ctx context.Context) {
	for cursor := uint64(0); ctx.Err() == nil; {
		err := s.followFrom(ctx, &cursor)
		select {
		case <-ctx.Done():
		case <-time.After(250 * time.Millisecond):
			s.config.Logger.Debug("following the shells afresh", "error", err)
		}
	}
}

func (s *Store) followFrom(ctx context.Context, cursor *uint64) error {
	config := jetstream.ConsumerConfig{
		FilterSubject: shellPrefix + ">", DeliverPolicy: jetstream.DeliverLastPerSubjectPolicy, HeadersOnly: true,
		AckPolicy: jetstream.AckNonePolicy, MemoryStorage: true, Replicas: 1, InactiveThreshold: 30 * time.Second,
	}
	if *cursor != 0 {
		config.DeliverPolicy, config.OptStartSeq = jetstream.DeliverByStartSequencePolicy, *cursor+1
	}
	attempt, cancel := context.WithTimeout(ctx, 3*time.Second)
	consumer, err := s.shells.CreateConsumer(attempt, config)
	if cancel(); err != nil {
		return err
	}
	feed, err := consumer.Messages(jetstream.PullHeartbeat(time.Second), jetstream.WithMessagesErrOnMissingHeartbeat(true))
	if err != nil {
		return err
	}
	defer feed.Stop()
	defer context.AfterFunc(ctx, feed.Stop)()
	for delivered := uint64(1); ; delivered++ {
		msg, err := feed.Next()
		if err != nil {
			return err
		}
		meta, err := msg.Metadata()
		if err != nil {
			return err
		} else if meta.Sequence.Consumer != delivered {
			return errors.New("a record was missed")
		}
		*cursor = meta.Sequence.Stream
		// A record that cannot be read is reported to whoever asks for its shell.
		if key, ok := keyOf(msg.Subject()); ok {
			if r, err := parseRecord(msg.Headers(), *cursor); err == nil {
				s.index.apply(key, r)
			} else if r.Version > formatVersion {
				s.index.newer.Store(int64(r.Version))
			}
		}
		s.index.advance(*cursor)
	}
}

// catchUp waits until the index has every record that is now on some subjects.
func (s *Store) catchUp(ctx context.Context, subjects string) error {
	var last uint64
	err := retry(ctx, func(ctx context.Context) error {
		msg, err := s.shells.GetLastMsgForSubject(ctx, subjects)
		if err == nil {
			last = msg.Sequence
		} else if errors.Is(err, jetstream.ErrMsgNotFound) {
			return nil
		}
		return err
	})
	if err != nil {
		return err
	}
	return s.index.await(ctx, last)
}

// refresh brings in what other nodes have written for a tenant.
func (s *Store) refresh(ctx context.Context, tenant string) error {
	if s.embedded() {
		return nil
	}
	return s.catchUp(ctx, tenantPrefix(tenant)+"*")
}

// List describes up to limit of a tenant's shells, oldest first, beginning after the id after.
func (s *Store) List(ctx context.Context, tenant, after string, limit int) (shells []Info, more bool, err error) {
	if err := s.refresh(ctx, tenant); err != nil {
		return nil, false, err
	}
	s.index.mu.Lock()
	for id, r := range s.index.accountLocked(tenant).shells {
		if id > after && r.exists() {
			shells = append(shells, r.info(id))
		}
	}
	s.index.mu.Unlock()
	slices.SortFunc(shells, func(a, b Info) int { return strings.Compare(a.ID, b.ID) })
	return shells[:min(len(shells), limit)], len(shells) > limit, nil
}
