package admit

import (
	"container/heap"
	"math"
	"slices"
	"sync"
	"time"

	"github.com/nacre-sh/nacre/internal/kernel"
)

const (
	// slice is how long a process computes before the choice is made again.
	slice = 2 * time.Millisecond
	// A process that has held a processor for overdue is blocked where the kernel cannot tell, or
	// within one long step. It loses the processor, and pays for up to maxLate more when it is back.
	overdue = 20 * time.Millisecond
	maxLate = 100 * time.Millisecond
	// halfLife is how fast a tenant's use is forgotten.
	halfLife = time.Second
	// A tenant is heavy beside another if its use is lightRatio times as much, and over minHeavy,
	// which is that of a twentieth of a processor.
	lightRatio = 2
	minHeavy   = 0.05 * float64(halfLife) / math.Ln2
	// flood is how many waiting processes for each processor are more than a few calls would start.
	flood = 16
	// lightStay is how long after its last process a light tenant is expected back.
	lightStay = time.Second
)

// scheduler hands out processors to processes. Go's own scheduler knows nothing of tenants, and
// gives each goroutine 10 ms, so a tenant with a thousand processes would have the machine.
//
// The next processor goes to the tenant that has used the least of late, and within it to the Shells
// by turns. A light tenant does not wait for a heavy one, but takes its processor. While a light
// tenant is about, the heavy ones leave one processor free, since the network, the collector and the
// system need it too for a quick answer.
type scheduler struct {
	processors int
	clock      clock

	mu      sync.Mutex
	holders []*pacer
	waiting []*share // those with a queue
	queued  uint64   // the processes ever queued
	ticking bool
	// lightest is the lightest tenant that asked lately, which it last did at lightestAt.
	lightest   *share
	lightestAt time.Duration
}

// share is a tenant's standing. It, turn and pacer are guarded by scheduler.mu.
type share struct {
	use   float64 // nanoseconds of a processor, fading, as of useAt
	useAt time.Duration
	queue queue
}

// turn is a Shell's place among its tenant's. The Shell keeps it until it has used a slice, so that
// a short script runs to its end however many processes it takes, and few are half done at once.
type turn struct {
	share *share
	began time.Duration
	spent time.Duration
	// active counts the processes that hold or want a processor, and idleAt is when the last left.
	active int
	idleAt time.Duration
}

// pacer is one process's [kernel.Pacer].
type pacer struct {
	scheduler *scheduler
	turn      *turn
	interrupt func()

	state   pacerState
	since   time.Duration // when it was last billed
	granted chan struct{} // holds a token when a wait is over
	// finishing puts it first in its tenant's queue.
	finishing bool
	// In the queue:
	place  time.Duration
	number uint64
	index  int
}

type pacerState uint8

const (
	resting pacerState = iota
	waiting
	holding
	ousted // it has lost its processor, and does not know yet
)

func newScheduler(processors int, c clock) *scheduler {
	return &scheduler{processors: processors, clock: c}
}

func (s *scheduler) newPacer(t *turn, interrupt func()) *pacer {
	return &pacer{scheduler: s, turn: t, interrupt: interrupt}
}

// Proceed implements [kernel.Pacer].
func (p *pacer) Proceed(killed <-chan struct{}) {
	if p.ask() {
		return
	}
	select {
	case <-p.granted:
	case <-killed:
		p.Rest()
		select {
		case <-p.granted: // it came too late, and must not pass for the next
		default:
		}
	}
}

// Finish implements [kernel.Pacer].
func (p *pacer) Finish() {
	if !p.askToFinish() {
		<-p.granted
	}
}

// askToFinish is ask for a process that keeps any processor that it has, and else goes first among its tenant's.
func (p *pacer) askToFinish() bool {
	p.scheduler.mu.Lock()
	p.finishing = true
	holds := p.state == holding
	p.scheduler.mu.Unlock()
	return holds || p.ask()
}

// ask gives up any processor, and asks for one. If it returns false, granted will get a token.
func (p *pacer) ask() bool {
	s := p.scheduler
	s.mu.Lock()
	defer s.mu.Unlock()
	now := s.clock.now()
	s.leaveLocked(p, now)
	p.turn.enter(now)
	s.noteLocked(p.turn.share, now)
	if len(s.waiting) == 0 && s.hasRoomLocked(p.turn.share, now) {
		s.grantLocked(p, now)
		return true
	}
	s.enqueueLocked(p)
	s.dispatchLocked(now)
	return false
}

// Rest implements [kernel.Pacer].
func (p *pacer) Rest() {
	s := p.scheduler
	s.mu.Lock()
	defer s.mu.Unlock()
	now := s.clock.now()
	s.leaveLocked(p, now)
	s.dispatchLocked(now)
}

// HandTo implements [kernel.Pacer].
func (p *pacer) HandTo(next kernel.Pacer) bool {
	s := p.scheduler
	s.mu.Lock()
	defer s.mu.Unlock()
	if p.state != holding {
		s.leaveLocked(p, s.clock.now())
		return false
	}
	heir := next.(*pacer)
	s.holders[slices.Index(s.holders, p)] = heir
	p.state, heir.state, heir.since = resting, holding, p.since
	return true
}

func (t *turn) enter(now time.Duration) {
	if t.spent >= slice || t.active == 0 && now-t.idleAt > slice {
		t.began, t.spent = now, 0
	}
	t.active++
}

// leaveLocked brings p to rest from any state.
func (s *scheduler) leaveLocked(p *pacer, now time.Duration) {
	switch p.state {
	case resting:
		return
	case waiting:
		s.dequeueLocked(p)
	case holding:
		s.dropLocked(p, now)
	case ousted:
		p.since = max(p.since, now-maxLate)
		p.bill(now)
	}
	p.state = resting
	p.turn.active--
	p.turn.idleAt = now
}

func (s *scheduler) grantLocked(p *pacer, now time.Duration) {
	p.state, p.since = holding, now
	s.holders = append(s.holders, p)
	if !s.ticking {
		s.ticking = true
		s.clock.after(slice, s.tick)
	}
}

func (s *scheduler) dropLocked(p *pacer, now time.Duration) {
	p.bill(now)
	i := slices.Index(s.holders, p)
	s.holders = slices.Delete(s.holders, i, i+1)
}

// oustLocked takes p's processor now. The process stops at its next checkpoint.
func (s *scheduler) oustLocked(p *pacer, now time.Duration) {
	s.dropLocked(p, now)
	p.state = ousted
	p.interrupt()
}

func (p *pacer) bill(now time.Duration) {
	t := p.turn
	t.share.use = t.share.useBy(now) + float64(now-p.since)
	t.spent += now - p.since
	p.since = now
}

// useBy returns the tenant's use. It fades in steps, to keep the arithmetic off the common path.
func (h *share) useBy(now time.Duration) float64 {
	if passed := now - h.useAt; passed >= halfLife/128 {
		h.use, h.useAt = h.use*math.Exp2(-float64(passed)/float64(halfLife)), now
	}
	return h.use
}

func (h *share) heavyBeside(other *share, now time.Duration) bool {
	return h.useBy(now) > max(minHeavy, lightRatio*other.useBy(now))
}

// noteLocked records that a tenant wants a processor.
func (s *scheduler) noteLocked(h *share, now time.Duration) {
	if s.lightest == nil || now-s.lightestAt > lightStay || h.useBy(now) <= s.lightest.useBy(now) {
		s.lightest, s.lightestAt = h, now
	}
}

// hasRoomLocked reports whether there is a free processor that h may have.
func (s *scheduler) hasRoomLocked(h *share, now time.Duration) bool {
	if len(s.holders) >= s.processors {
		return false
	}
	if len(s.holders) < max(1, s.processors-1) || now-s.lightestAt > lightStay || !h.heavyBeside(s.lightest, now) {
		return true
	}
	return slices.ContainsFunc(s.holders, func(p *pacer) bool { return !p.turn.share.heavyBeside(s.lightest, now) })
}

// dispatchLocked gives out every processor that is free or that a light tenant may take.
func (s *scheduler) dispatchLocked(now time.Duration) {
	for len(s.waiting) > 0 {
		next := s.nextLocked(now)
		if !s.hasRoomLocked(next, now) && !s.oustForLocked(next, now) {
			return
		}
		p := next.queue[0]
		s.dequeueLocked(p)
		s.grantLocked(p, now)
		p.granted <- struct{}{}
	}
}

// nextLocked returns the waiting tenant that has used the least. One with a flood of processes loses
// its lead over those without, or it could stall them all until its use had caught up with theirs.
func (s *scheduler) nextLocked(now time.Duration) *share {
	next, leastCalm := s.waiting[0], math.Inf(1)
	for _, h := range s.waiting {
		if h.useBy(now) < next.useBy(now) {
			next = h
		}
		if len(h.queue) <= flood*s.processors {
			leastCalm = min(leastCalm, h.use)
		}
	}
	if !math.IsInf(leastCalm, 1) {
		next.use = max(next.use, leastCalm-float64(2*s.processors)*float64(slice))
	}
	return next
}

// oustForLocked frees a processor of the heaviest tenant, if that is heavy beside h.
func (s *scheduler) oustForLocked(h *share, now time.Duration) bool {
	heaviest := s.holders[0]
	for _, p := range s.holders[1:] {
		if p.turn.share.useBy(now) > heaviest.turn.share.useBy(now) {
			heaviest = p
		}
	}
	if !heaviest.turn.share.heavyBeside(h, now) {
		return false
	}
	s.oustLocked(heaviest, now)
	return true
}

// tick ends the slices that are over. It recurs while any processor is held.
func (s *scheduler) tick() {
	s.mu.Lock()
	defer s.mu.Unlock()
	now := s.clock.now()
	for i := len(s.holders) - 1; i >= 0; i-- {
		switch p := s.holders[i]; {
		case now-p.since >= overdue:
			s.oustLocked(p, now)
		case now-p.since >= slice/2:
			p.interrupt()
		}
	}
	s.dispatchLocked(now)
	if s.ticking = len(s.holders) > 0; s.ticking {
		s.clock.after(slice, s.tick)
	}
}

func (s *scheduler) enqueueLocked(p *pacer) {
	if p.granted == nil {
		p.granted = make(chan struct{}, 1)
	}
	h := p.turn.share
	if len(h.queue) == 0 {
		s.waiting = append(s.waiting, h)
	}
	s.queued++
	p.state, p.place, p.number = waiting, p.turn.began, s.queued
	if p.finishing {
		p.place = -1
	}
	heap.Push(&h.queue, p)
}

func (s *scheduler) dequeueLocked(p *pacer) {
	h := p.turn.share
	if heap.Remove(&h.queue, p.index); len(h.queue) == 0 {
		i := slices.Index(s.waiting, h)
		s.waiting = slices.Delete(s.waiting, i, i+1)
	}
}

func (s *scheduler) stats() (computing, waiting int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, h := range s.waiting {
		waiting += len(h.queue)
	}
	return len(s.holders), waiting
}
