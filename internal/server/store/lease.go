package store

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	"github.com/nats-io/nats.go/jetstream"
)

const (
	minLease = 500 * time.Millisecond
	maxLease = 10 * time.Minute
	// renewals is how many times a lease is renewed in its length.
	renewals = 6
)

// nodeRecord is the lease of one session of a node. Only that node renews it, and any may end it.
type nodeRecord struct {
	Version int    `json:"v"`
	Ended   bool   `json:"ended,omitempty"`
	URL     string `json:"url,omitempty"`
	Seat    string `json:"seat,omitempty"`
	LeaseMS int64  `json:"lease_ms,omitempty"`
	// A node that is Leaving holds only the shells whose ids it Keeps.
	Leaving bool     `json:"leaving,omitempty"`
	Keeps   []string `json:"keeps,omitempty"`
}

// writeNode replaces a session's record, if it is still at revision.
func writeNode(ctx context.Context, js jetstream.JetStream, session string, record nodeRecord, revision uint64) (uint64, error) {
	record.Version = formatVersion
	data, err := json.Marshal(record)
	if err != nil {
		return 0, err
	}
	ack, err := js.Publish(ctx, nodePrefix+session, data, jetstream.WithExpectLastSequencePerSubject(revision))
	if err != nil {
		return 0, err
	}
	return ack.Sequence, nil
}

// readNode returns a session's record and revision, which is zero if there is none.
func readNode(ctx context.Context, nodes jetstream.Stream, session string) (record nodeRecord, revision uint64, err error) {
	msg, err := nodes.GetLastMsgForSubject(ctx, nodePrefix+session)
	if errors.Is(err, jetstream.ErrMsgNotFound) {
		return record, 0, nil
	} else if err != nil {
		return record, 0, err
	}
	if err := json.Unmarshal(msg.Data, &record); err != nil {
		return record, 0, final{fmt.Errorf("the lease of node %s is damaged: %w", session, err)}
	} else if record.Version > formatVersion && !record.Ended {
		return record, 0, final{fmt.Errorf("%w: %w", ErrUnavailable, newerFormat(record.Version))}
	}
	return record, msg.Sequence, nil
}

// lease is this node's own. While it is valid no other node takes a shell from this session, so the
// copy in memory can answer without a word to NATS.
type lease struct {
	js     jetstream.JetStream
	nodes  jetstream.Stream
	length time.Duration
	logger *slog.Logger
	term   atomic.Pointer[term]

	mu       sync.Mutex // held during a write
	record   nodeRecord
	revision uint64
}

// term is how things stand until the next renewal.
type term struct {
	session string
	// since is when the renewals began to follow each other without a gap.
	since, until time.Time
	replaced     chan struct{}
}

// valid goes by both clocks, since the monotonic one stands still while a machine is suspended.
func (t *term) valid() bool {
	now := time.Now()
	return now.Before(t.until) && now.UnixNano() < t.until.UnixNano()
}

func newLease(js jetstream.JetStream, nodes jetstream.Stream, config Config, seat string) *lease {
	l := &lease{js: js, nodes: nodes, length: config.Lease, logger: config.Logger}
	l.record = nodeRecord{URL: config.Advertise, Seat: seat, LeaseMS: config.Lease.Milliseconds()}
	l.term.Store(&term{session: rand.Text(), replaced: make(chan struct{})})
	return l
}

func (l *lease) begin(next term) {
	next.replaced = make(chan struct{})
	close(l.term.Swap(&next).replaced)
}

// renew extends the lease. One that has run out can be extended too, unless another node has ended
// it; then this node goes on as a new session, which holds no shell.
func (l *lease) renew(ctx context.Context) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	for {
		last, sent := l.term.Load(), time.Now()
		revision, err := writeNode(ctx, l.js, last.session, l.record, l.revision)
		if err == nil {
			// A tenth is left for clocks that run at different rates.
			next := term{session: last.session, since: last.since, until: sent.Add(l.length - l.length/10)}
			if time.Until(last.until) < l.length/3 {
				next.since = time.Now()
			}
			l.revision = revision
			l.begin(next)
			return nil
		} else if !isConflict(err) {
			return err
		}
		found, revision, err := readNode(ctx, l.nodes, last.session)
		if err != nil {
			return err
		}
		if l.revision = revision; found.Ended || revision == 0 { // and otherwise it is ours, whose answer was lost
			l.logger.Warn("this node was silent for too long, and has lost its shells to the others")
			l.revision = 0
			l.begin(term{session: rand.Text()})
		}
	}
}

func (s *Store) keepLease(ctx context.Context) {
	failing := false
	Every(ctx, s.config.Lease/renewals, func() {
		attempt, cancel := context.WithTimeout(ctx, max(s.config.Lease/3, time.Second))
		defer cancel()
		err := s.lease.renew(attempt)
		if err != nil && !failing && ctx.Err() == nil {
			s.config.Logger.Warn("cannot renew this node's lease", "error", err)
		}
		failing = err != nil
	})
}

// session waits until the lease is valid, and returns whose it is.
func (l *lease) session(ctx context.Context) (string, error) {
	var giveUp <-chan time.Time
	for {
		t := l.term.Load()
		if t.valid() {
			return t.session, nil
		}
		if giveUp == nil {
			giveUp = time.After(patience)
		}
		select {
		case <-t.replaced:
		case <-giveUp:
			return "", fmt.Errorf("%w: this node cannot renew its lease with NATS; try again", ErrUnavailable)
		case <-ctx.Done():
			return "", ctx.Err()
		}
	}
}

func (l *lease) end(ctx context.Context) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	session := l.term.Load().session
	l.begin(term{session: session})
	for {
		_, err := writeNode(ctx, l.js, session, nodeRecord{Ended: true}, l.revision)
		if !isConflict(err) {
			return err
		}
		if _, l.revision, err = readNode(ctx, l.nodes, session); err != nil {
			return err
		}
	}
}

// Healthy reports whether this node can write to NATS: its lease is valid, and its disk has not failed.
func (s *Store) Healthy() bool { return s.lease.term.Load().valid() && !s.broken.Load() }

// Leave lets other nodes take all of this node's shells but those with the ids in keep. The caller
// must no longer answer for the rest. Should the news not get out, they wait for Close.
func (s *Store) Leave(ctx context.Context, keep []string) {
	s.lease.mu.Lock()
	s.lease.record.Leaving, s.lease.record.Keeps = true, keep
	s.lease.mu.Unlock()
	_ = retry(ctx, s.lease.renew) // the next renewal tries again
}
