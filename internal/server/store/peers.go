package store

import (
	"cmp"
	"context"
	"log/slog"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/nats-io/nats.go/jetstream"
)

// peers follows the other nodes' leases, and ends those that have run out. It compares no clocks: a
// lease has run out when this node has seen the same revision for the whole of its length.
type peers struct {
	js     jetstream.JetStream
	nodes  jetstream.Stream
	logger *slog.Logger

	mu    sync.Mutex
	known map[string]peer // by session
}

type peer struct {
	nodeRecord
	revision uint64
	seen     time.Time // when that revision first was
}

func newPeers(js jetstream.JetStream, nodes jetstream.Stream, logger *slog.Logger) *peers {
	return &peers{js: js, nodes: nodes, logger: logger, known: make(map[string]peer)}
}

func (p *peers) get(session string) (peer, bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	found, ok := p.known[session]
	return found, ok
}

func (p *peers) set(session string, record nodeRecord, revision uint64) peer {
	p.mu.Lock()
	defer p.mu.Unlock()
	if revision > p.known[session].revision {
		p.known[session] = peer{record, revision, time.Now()}
	}
	return p.known[session]
}

// refresh reads a session's lease. That there is none is proved by ending it, since a leader that
// has been deposed may still answer reads.
func (p *peers) refresh(ctx context.Context, session string) (peer, error) {
	record, revision, err := readNode(ctx, p.nodes, session)
	switch {
	case err != nil:
		return peer{}, err
	case revision == 0:
		return p.end(ctx, session, 0)
	}
	return p.set(session, record, revision), nil
}

func (p *peers) end(ctx context.Context, session string, revision uint64) (peer, error) {
	revision, err := writeNode(ctx, p.js, session, nodeRecord{Ended: true}, revision)
	if err != nil {
		return peer{}, err
	}
	return p.set(session, nodeRecord{Ended: true}, revision), nil
}

// holds reports whether a session still has the right to a shell that it claimed, and its URL.
func (p *peers) holds(ctx context.Context, session, id string) (url string, held bool, err error) {
	found, ok := p.get(session)
	if !ok {
		if found, err = p.refresh(ctx, session); err != nil {
			return "", false, err
		}
	}
	return found.URL, !found.Ended && (!found.Leaving || slices.Contains(found.Keeps, id)), nil
}

// survey reads every lease but that of self, and ends those whose nodes have stopped.
func (p *peers) survey(ctx context.Context, self string, stopped func(peer) bool) error {
	info, err := p.nodes.Info(ctx, jetstream.WithSubjectFilter(nodePrefix+">"))
	if err != nil {
		return err
	}
	p.mu.Lock()
	maps.DeleteFunc(p.known, func(session string, _ peer) bool { return info.State.Subjects[nodePrefix+session] == 0 })
	p.mu.Unlock()
	var failure error
	for subject := range info.State.Subjects {
		session := strings.TrimPrefix(subject, nodePrefix)
		if found, _ := p.get(session); found.Ended || session == self {
			continue
		}
		found, err := p.refresh(ctx, session)
		if err == nil && !found.Ended && stopped(found) {
			if _, err = p.end(ctx, session, found.revision); err == nil {
				p.logger.Info("ended the lease of a node that has stopped", "url", found.URL)
			}
		}
		failure = cmp.Or(failure, err) // one lease that cannot be read must not keep the others alive
	}
	return failure
}

func (s *Store) watchPeers(ctx context.Context) {
	// Time counts only while this node's own renewals succeed. Otherwise the first node to get through
	// after an outage of NATS would end all the others.
	ranOut := func(p peer) bool {
		own := s.lease.term.Load()
		return own.valid() && min(time.Since(p.seen), time.Since(own.since)) > time.Duration(p.LeaseMS)*time.Millisecond
	}
	Every(ctx, s.config.Lease/renewals, func() {
		attempt, cancel := context.WithTimeout(ctx, max(s.config.Lease/3, time.Second))
		defer cancel()
		_ = s.peers.survey(attempt, s.lease.term.Load().session, ranOut) // keepLease reports an outage
	})
}
