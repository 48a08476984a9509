package store

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
)

var (
	errDamaged = errors.New("the shell's stored log is damaged or incomplete: restore a backup, or delete the shell")
	errBehind  = errors.New("the server that answered is behind, or cannot read its files")
)

// Log is the right to write one shell. Its calls must take turns, except for Held. After a write
// has failed, so does every other.
type Log struct {
	store   *Store
	key     Key
	session string
	head    record
	failure error
}

// Create makes a shell, held by this node, unless the tenant has maxShells; zero is no limit.
// A pending shell does not exist until its first commit.
func (s *Store) Create(ctx context.Context, tenant string, maxShells int, pending bool) (*Log, error) {
	session, err := s.lease.session(ctx)
	if err != nil {
		return nil, err
	}
	full := func() bool { return maxShells > 0 && s.Usage(tenant).Shells >= maxShells }
	if full() {
		if err := s.refresh(ctx, tenant); err != nil {
			return nil, err
		} else if full() {
			return nil, &LimitError{Shells: maxShells}
		}
	}
	ctx, now := context.WithoutCancel(ctx), time.Now()
	l := &Log{store: s, key: Key{tenant, newID(now)}, session: session}
	l.head = record{Owner: session, Created: now.UnixMilli(), Used: now.UnixMilli(), Pending: pending}
	if err := l.write(ctx, mark, l.head, nil); err != nil || maxShells == 0 {
		return l, err
	}
	// Other nodes may have made shells meanwhile. All agree on the order, and the latecomers go.
	if err = s.index.await(ctx, l.head.seq); err == nil && !s.index.among(tenant, l.head.Born, maxShells) {
		err = &LimitError{Shells: maxShells}
	}
	if err != nil {
		_ = l.Delete(ctx) // or else it expires
		return nil, err
	}
	return l, nil
}

// readHead returns a shell's last record, or a zero one.
func (s *Store) readHead(ctx context.Context, key Key) (record, error) {
	if !validID(key.ID) {
		return record{}, nil
	}
	known := s.index.get(key)
	msg, err := s.shells.GetLastMsgForSubject(ctx, key.subject())
	switch {
	case errors.Is(err, jetstream.ErrMsgNotFound) && known.exists():
		// NATS gives that answer too when it fails to read a message, as on a bad disk or while it stops.
		info, err := s.shells.Info(ctx, jetstream.WithSubjectFilter(key.subject()))
		if err == nil && (info.State.LastSeq < known.seq || len(info.State.Subjects) > 0) {
			err = errBehind
		}
		return record{}, err
	case errors.Is(err, jetstream.ErrMsgNotFound):
		return record{}, nil
	case err != nil:
		return record{}, err
	case msg.Sequence < known.seq:
		return record{}, errBehind
	}
	return parseRecord(msg.Header, msg.Sequence)
}

// Get describes a shell, whichever node holds it.
func (s *Store) Get(ctx context.Context, key Key) (Info, error) {
	var head record
	err := retry(ctx, func(ctx context.Context) (err error) {
		head, err = s.readHead(ctx, key)
		return err
	})
	if err == nil && !head.exists() {
		err = ErrNotFound
	}
	return head.info(key.ID), err
}

// Claim takes a shell for this node, unless another holds it. The caller must not use an earlier Log
// of that shell again. A shell that this node holds already costs no write.
func (s *Store) Claim(ctx context.Context, key Key) (*Log, error) {
	for {
		l, err := s.open(ctx, key)
		if err != nil {
			return nil, err
		}
		if _, unsettled := s.unsettled.Load(key); l.head.Owner == l.session && !unsettled {
			return l, nil
		}
		next := l.head
		next.Owner = l.session
		if err := l.write(ctx, mark, next, nil); err != errTaken {
			return l, err
		}
	}
}

// open returns the log of a shell that no other node holds.
func (s *Store) open(ctx context.Context, key Key) (l *Log, err error) {
	l = &Log{store: s, key: key}
	if l.session, err = s.lease.session(ctx); err != nil {
		return nil, err
	}
	return l, retry(ctx, func(ctx context.Context) (err error) {
		switch l.head, err = s.readHead(ctx, key); {
		case err != nil:
			return err
		case !l.head.exists():
			return final{ErrNotFound}
		case l.head.Owner == "" || l.head.Owner == l.session:
			return nil
		}
		url, held, err := s.peers.holds(ctx, l.head.Owner, key.ID)
		if held {
			return final{&ElsewhereError{url}}
		}
		return err
	})
}

// Info describes the shell as it is stored.
func (l *Log) Info() Info { return l.head.info(l.key.ID) }

// Held reports whether no other node can have taken the shell until now. While the lease is valid it
// answers at once, and otherwise it waits for a renewal.
func (l *Log) Held(ctx context.Context) (bool, error) {
	session, err := l.store.lease.session(ctx)
	return session == l.session, err
}

// Lost reports, without waiting, whether the session that claimed the shell is known to have ended.
func (l *Log) Lost() bool { return l.store.lease.term.Load().session != l.session }

// Touch stores the time of the shell's last use.
func (l *Log) Touch(ctx context.Context, used time.Time) error {
	next := l.head
	next.Used = used.UnixMilli()
	return l.write(ctx, mark, next, nil)
}

// Free is Touch, and lets any node take the shell. The Log must not be used again.
func (l *Log) Free(ctx context.Context, used time.Time) error {
	next := l.head
	next.Owner, next.Used = "", used.UnixMilli()
	return l.write(ctx, mark, next, nil)
}

// Delete removes the shell and its data.
func (l *Log) Delete(ctx context.Context) error {
	if err := l.write(ctx, deleted, record{Used: time.Now().UnixMilli()}, nil); err != nil {
		return err
	}
	l.store.purge(ctx, l.key, l.head.Prev)
	return nil
}

// purge removes a shell's records up to seq, which nothing needs. What it fails to is left to a later one.
func (s *Store) purge(ctx context.Context, key Key, seq uint64) bool {
	ctx, cancel := context.WithTimeout(ctx, 5*time.Second)
	defer cancel()
	err := s.shells.Purge(ctx, jetstream.WithPurgeSubject(key.subject()), jetstream.WithPurgeSequence(seq+1))
	if err != nil {
		s.config.Logger.Warn("could not remove a shell's old records yet", "tenant", key.Tenant, "shell", key.ID, "error", err)
	}
	return err == nil
}

// write adds a record after the head, or fails.
func (l *Log) write(ctx context.Context, k kind, next record, data []byte) error {
	if l.failure != nil {
		return l.failure
	}
	next.Version, next.Kind, next.Prev, next.Nonce = formatVersion, k, l.head.seq, rand.Text()[:16]
	next.Weight += recordWeight + int64(len(data))
	s := l.store
	l.failure = retry(ctx, func(ctx context.Context) (err error) {
		next.seq, err = s.publish(ctx, l.key, next, data)
		return err
	})
	if l.failure != nil {
		if l.failure != errTaken {
			s.unsettled.Store(l.key, true)
		}
		return l.failure
	}
	s.unsettled.Delete(l.key)
	s.records.Add(1)
	s.bytes.Add(int64(len(data)))
	l.head = next.at(next.seq)
	s.index.apply(l.key, l.head)
	return nil
}

// publish can be repeated: only one record can follow r.Prev, and if another write is refused it
// looks whether that one is r, from a try whose answer was lost.
func (s *Store) publish(ctx context.Context, key Key, r record, data []byte) (seq uint64, err error) {
	header, err := r.header()
	if err != nil {
		return 0, final{err}
	}
	msg := &nats.Msg{Subject: key.subject(), Header: header, Data: data}
	ack, err := s.js.PublishMsg(ctx, msg, jetstream.WithExpectLastSequencePerSubject(r.Prev))
	if err == nil {
		return ack.Sequence, nil
	} else if s.checkBroken() {
		return 0, final{errBroken}
	} else if refusal, ok := errors.AsType[*jetstream.APIError](err); ok && slices.Contains(noRoom, refusal.ErrorCode) {
		return 0, final{fmt.Errorf("%w: NATS could not store it: %s", ErrUnavailable, refusal.Description)}
	} else if !isConflict(err) {
		return 0, err
	}
	switch winner, _, err := s.readAfter(ctx, key, r.Prev); {
	case errors.Is(err, jetstream.ErrMsgNotFound): // deleted long ago
		return 0, final{errTaken}
	case err != nil:
		return 0, err
	case winner.Nonce == r.Nonce:
		return winner.seq, nil
	}
	return 0, final{errTaken}
}

// noRoom has NATS's codes for a limit or a full disk, which a retry would not get past.
var noRoom = []jetstream.ErrorCode{
	jetstream.ErrorCode(server.JSStreamStoreFailedF), jetstream.ErrorCode(server.JSAccountResourcesExceededErr),
	jetstream.ErrorCode(server.JSInsufficientResourcesErr), jetstream.ErrorCode(server.JSStreamMessageExceedsMaximumErr),
}

// readAfter returns a shell's first record after seq.
func (s *Store) readAfter(ctx context.Context, key Key, seq uint64) (record, []byte, error) {
	msg, err := s.shells.GetMsg(ctx, seq+1, jetstream.WithGetMsgSubject(key.subject()))
	if err != nil {
		return record{}, nil, err
	}
	r, err := parseRecord(msg.Header, msg.Sequence)
	return r, msg.Data, err
}
