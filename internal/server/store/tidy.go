package store

import (
	"context"
	"maps"
	"slices"
	"time"

	"github.com/nats-io/nats.go/jetstream"
)

const (
	tidyInterval = time.Minute
	// lingering is how long the record of a deletion stays, for all nodes to hear of it.
	lingering = 5 * time.Minute
)

// Unused returns the shells whose stored time of use is before a time.
func (s *Store) Unused(before time.Time) []Key {
	return slices.Collect(maps.Keys(s.index.find(func(_ Key, r record) bool { return r.exists() && r.Used < before.UnixMilli() })))
}

func (s *Store) tidyOften(ctx context.Context) {
	Every(ctx, tidyInterval, func() { s.tidy(ctx, time.Now().Add(-lingering)) })
}

// tidy removes what is left of the shells that were deleted before a time, and the forks that were
// begun before it and never finished.
func (s *Store) tidy(ctx context.Context, before time.Time) {
	leftOver := func(_ Key, r record) bool { return !r.exists() && r.Used < before.UnixMilli() }
	for key, r := range s.index.find(leftOver) {
		if r.Pending {
			l := Log{store: s, key: key, head: r}
			_ = l.Delete(ctx) // it fails if the fork is still being written
		} else if s.purge(ctx, key, r.seq) {
			s.index.forget(key, r.seq)
		}
	}
	if !s.embedded() {
		s.forgetVanished(ctx)
	}
}

// forgetVanished drops from the index the shells whose deletion this node missed by being cut off.
func (s *Store) forgetVanished(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	// The list of subjects grows with the shells, so it is fetched only if there are too few.
	info, err := s.shells.Info(ctx)
	if err != nil || info.State.NumSubjects >= s.index.size() {
		return
	}
	if info, err = s.shells.Info(ctx, jetstream.WithSubjectFilter(shellPrefix+">")); err != nil {
		return // until the next time
	}
	for key, r := range s.index.find(func(key Key, _ record) bool { return info.State.Subjects[key.subject()] == 0 }) {
		if head, err := s.readHead(ctx, key); err == nil && head.seq == 0 {
			s.index.forget(key, r.seq)
		}
	}
}
