package admit

import (
	"math"
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"
)

// simulation runs processes that always want to compute, in steps of a fake clock.
type simulation struct {
	clock     fakeClock
	scheduler *scheduler
	processes []*spinner
}

type spinner struct {
	*pacer
	interrupted, computing bool
	stuck                  bool // it reaches no checkpoint
	computed               time.Duration
}

func newSimulation(processors int) *simulation {
	s := new(simulation)
	s.scheduler = newScheduler(processors, &s.clock)
	return s
}

func (s *simulation) start(shell *turn, count int) []*spinner {
	for range count {
		p := new(spinner)
		p.pacer = s.scheduler.newPacer(shell, func() { p.interrupted = true })
		p.checkpoint(true)
		s.processes = append(s.processes, p)
	}
	return slices.Clone(s.processes[len(s.processes)-count:])
}

func (s *simulation) end(p *spinner) {
	p.Rest()
	s.processes = slices.DeleteFunc(s.processes, func(other *spinner) bool { return other == p })
}

func (p *spinner) checkpoint(first bool) {
	if first || p.computing && p.interrupted && !p.stuck {
		p.interrupted = false
		p.computing = p.ask()
	}
	if !p.computing && len(p.granted) > 0 {
		<-p.granted
		p.computing = true
	}
}

func (s *simulation) run(d time.Duration) {
	const step = 500 * time.Microsecond
	for ; d > 0; d -= step {
		for range 2 { // one that gives way wakes another
			for _, p := range s.processes {
				p.checkpoint(false)
			}
		}
		for _, p := range s.processes {
			if p.computing {
				p.computed += step
			}
		}
		s.clock.advance(step)
	}
}

// expectUse checks how many processors some processes have had on average over d, and starts their count again.
func expectUse(t *testing.T, processes []*spinner, d time.Duration, want float64) {
	t.Helper()
	var sum time.Duration
	for _, p := range processes {
		sum, p.computed = sum+p.computed, 0
	}
	if got := float64(sum) / float64(d); math.Abs(got-want) > 0.05 {
		t.Errorf("they had %.2f processors, want %.2f", got, want)
	}
}

func newShell() *turn { return &turn{share: new(share)} }

func TestATenantAloneHasEveryProcessor(t *testing.T) {
	s := newSimulation(4)
	all := s.start(newShell(), 8)
	s.run(time.Second)
	for _, p := range all {
		expectUse(t, []*spinner{p}, time.Second, 0.5)
	}
}

func TestTenantsShareEquallyWhateverTheirProcesses(t *testing.T) {
	s := newSimulation(4)
	many, few, one := s.start(newShell(), 200), s.start(newShell(), 4), s.start(newShell(), 1)
	s.run(5 * time.Second)
	expectUse(t, one, 5*time.Second, 1)
	expectUse(t, few, 5*time.Second, 1.5)
	expectUse(t, many, 5*time.Second, 1.5)
}

func TestALightTenantNeverWaitsAndKeepsAProcessorFree(t *testing.T) {
	s := newSimulation(2)
	heavy, light := s.start(newShell(), 50), newShell()
	s.run(time.Second)
	expectUse(t, heavy, time.Second, 2)
	for call := range 100 {
		p := s.start(light, 1)[0]
		if !p.computing {
			t.Fatalf("call %d had to wait", call)
		}
		s.run(time.Millisecond)
		s.end(p)
		s.run(9 * time.Millisecond)
	}
	expectUse(t, heavy, time.Second, 1)
	s.run(lightStay)
	expectUse(t, heavy, lightStay, 1)
	s.run(time.Second)
	expectUse(t, heavy, time.Second, 2)
}

func TestASuddenFloodStallsNobody(t *testing.T) {
	s := newSimulation(1)
	steady := s.start(newShell(), 1)
	s.run(time.Second)
	expectUse(t, steady, time.Second, 1)
	s.start(newShell(), 100)
	s.run(100 * time.Millisecond)
	expectUse(t, steady, 100*time.Millisecond, 0.5)
}

func TestOneProcessorIsNeverKeptFree(t *testing.T) {
	s := newSimulation(1)
	heavy := s.start(newShell(), 3)
	s.run(time.Second)
	s.end(s.start(newShell(), 1)[0])
	s.run(time.Second)
	expectUse(t, heavy, 2*time.Second, 1)
}

func TestABlockedProcessLosesItsProcessor(t *testing.T) {
	s := newSimulation(1)
	shell := newShell()
	s.start(shell, 1)[0].stuck = true
	next := s.start(shell, 1)[0]
	if s.run(overdue + 2*slice); !next.computing {
		t.Error("the next process still waits")
	}
}

func TestAShellKeepsItsTurnForASlice(t *testing.T) {
	s := newSimulation(1)
	s.run(time.Second)
	tenant := new(share)
	early := &turn{share: tenant}
	first := s.start(early, 1)[0]
	s.run(slice / 4)
	later := s.start(&turn{share: tenant}, 1)[0]
	second := s.start(early, 1)[0]
	s.end(first)
	if s.run(slice / 4); !second.computing || later.computing {
		t.Error("the later Shell went first")
	}
	if s.run(3 * slice); later.computed == 0 {
		t.Error("the later Shell never had its turn")
	}
}

func TestAKilledWaiterLeavesAtOnce(t *testing.T) {
	s := newSimulation(1)
	shell, killed := newShell(), make(chan struct{})
	s.start(shell, 1)
	close(killed)
	s.scheduler.newPacer(shell, func() {}).Proceed(killed)
	if computing, waiting := s.scheduler.stats(); computing != 1 || waiting != 0 {
		t.Errorf("%d compute and %d wait", computing, waiting)
	}
}

func TestKilledProcessesClearUpFirstAndOneAtATime(t *testing.T) {
	s := newSimulation(1)
	shell := newShell()
	living := s.start(shell, 3)
	first, second := s.scheduler.newPacer(shell, func() {}), s.scheduler.newPacer(shell, func() {})
	if first.askToFinish() || second.askToFinish() {
		t.Fatal("one did not wait for the processor")
	}
	if s.end(living[0]); len(first.granted) != 1 || len(second.granted) != 0 || !first.askToFinish() {
		t.Error("the first does not have the processor to itself")
	}
	if first.Rest(); len(second.granted) != 1 {
		t.Error("a living process went ahead of the second")
	}
}

func TestNoOrderOfEventsLosesAProcessor(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		processors := rapid.IntRange(1, 4).Draw(t, "processors")
		s := newSimulation(processors)
		shared := new(share)
		shells := []*turn{{share: shared}, {share: shared}, newShell(), newShell()}
		pick := func(t *rapid.T) *spinner {
			if len(s.processes) == 0 {
				t.Skip()
			}
			return s.processes[rapid.IntRange(0, len(s.processes)-1).Draw(t, "process")]
		}
		t.Repeat(map[string]func(*rapid.T){
			"start": func(t *rapid.T) { s.start(shells[rapid.IntRange(0, 3).Draw(t, "shell")], 1) },
			"end":   func(t *rapid.T) { s.end(pick(t)) },
			"block": func(t *rapid.T) { p := pick(t); p.stuck = !p.stuck },
			"run":   func(t *rapid.T) { s.run(time.Duration(rapid.IntRange(1, 100).Draw(t, "ms")) * time.Millisecond) },
			"hand on": func(t *rapid.T) {
				p, child := pick(t), new(spinner)
				if !p.computing {
					t.Skip()
				}
				child.pacer = s.scheduler.newPacer(p.turn, func() { child.interrupted = true })
				if child.computing = p.HandTo(child.pacer); !child.computing {
					child.checkpoint(true)
				}
				s.end(p)
				s.processes = append(s.processes, child)
			},
			"": func(t *rapid.T) {
				computing, waiting := s.scheduler.stats()
				if computing > processors || waiting > 0 && computing < max(1, processors-1) {
					t.Fatalf("%d compute and %d wait", computing, waiting)
				}
			},
		})
		for len(s.processes) > 0 {
			s.end(s.processes[0])
		}
		s.run(slice)
		computing, waiting := s.scheduler.stats()
		if computing+waiting+len(s.clock.timers) != 0 || slices.ContainsFunc(shells, func(shell *turn) bool { return shell.active != 0 }) {
			t.Fatalf("left: %d computing, %d waiting, %d timers", computing, waiting, len(s.clock.timers))
		}
	})
}
