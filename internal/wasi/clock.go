package wasi

import (
	"math"
	"slices"
	"time"

	"github.com/nacre-sh/nacre/internal/abi"
)

const (
	clockRealtime = 0
	lastClock     = 3 // the others, two of which count processor time, are all the monotonic one
)

var monotonicBase = time.Now()

// ImageTime is the time at which a module's image is taken. The monotonic clock never reads less
// than it does then, so that an instance does not see it go back.
var ImageTime = time.Unix(1e9, 0)

func (s *System) clock(id uint32) int64 {
	const monotonicStart = time.Second
	switch {
	case id > lastClock:
		panic(rejection{abi.EINVAL})
	case id == clockRealtime:
		return s.Now().UnixNano()
	}
	return int64(monotonicStart + max(s.Now().Sub(monotonicBase), 0))
}

func (s *System) clockTime(r request) error {
	le.PutUint64(r.at(2, 8), uint64(s.clock(r.u32(0))))
	return nil
}

func (s *System) clockResolution(r request) error {
	if r.u32(0) > lastClock {
		return abi.EINVAL
	}
	le.PutUint64(r.at(1, 8), 1)
	return nil
}

const (
	subscriptionSize = 48
	eventSize        = 32
	maxSubscriptions = 4096
	// pollInterval is how often several descriptors are looked at. The kernel waits on only one.
	pollInterval = 5 * time.Millisecond
)

const (
	eventClock = iota
	eventRead
	eventWrite
)

type subscription struct {
	userData uint64
	kind     byte
	fd       uint32
	timeout  time.Duration
}

func (s *System) parseSubscription(b []byte) subscription {
	sub := subscription{userData: le.Uint64(b), kind: b[8], fd: le.Uint32(b[16:])}
	switch sub.kind {
	case eventClock:
		sub.timeout = time.Duration(min(le.Uint64(b[24:]), math.MaxInt64))
		if absolute := b[40]&1 != 0; absolute {
			sub.timeout -= time.Duration(s.clock(le.Uint32(b[16:])))
		}
	case eventRead, eventWrite:
	default:
		panic(rejection{abi.EINVAL})
	}
	return sub
}

func (s *System) poll(r request) error {
	events, count := r.array(1, 2, eventSize, maxSubscriptions), r.at(3, 4)
	var subs []subscription
	for b := range slices.Chunk(r.array(0, 2, subscriptionSize, maxSubscriptions), subscriptionSize) {
		subs = append(subs, s.parseSubscription(b))
	}
	if len(subs) == 0 {
		return abi.EINVAL
	}
	for start := time.Now(); ; {
		n, pause := 0, time.Duration(math.MaxInt64)
		for _, sub := range subs {
			wait, err := s.timeUntil(sub, time.Since(start))
			if wait <= 0 {
				event := events[n*eventSize:][:eventSize]
				clear(event)
				le.PutUint64(event, sub.userData)
				le.PutUint16(event[8:], errnoOf(err))
				event[10] = sub.kind
				n++
			}
			pause = min(pause, wait)
		}
		if n > 0 {
			le.PutUint32(count, uint32(n))
			return nil
		}
		if err := s.Process.Sleep(pause); err != nil {
			return err
		}
	}
}

// timeUntil returns how long to wait before looking at sub again, or no time if it is due.
func (s *System) timeUntil(sub subscription, elapsed time.Duration) (time.Duration, error) {
	if sub.kind == eventClock {
		return sub.timeout - elapsed, nil
	}
	f := s.lookup(sub.fd)
	if f == nil {
		return 0, abi.EBADF
	}
	if sub.kind == eventWrite {
		return 0, nil
	}
	if ready, err := s.Process.Poll(f.fd, 0); ready || err != nil {
		return 0, err
	}
	return pollInterval, nil
}
