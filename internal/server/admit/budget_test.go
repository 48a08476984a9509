package admit

import (
	"context"
	"errors"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/nacre-sh/nacre/internal/kernel"
)

// testShell is a bill that notes when its runs are stopped.
type testShell struct {
	*bill
	stopped bool
}

func enrol(m *budget, a *account, held usage) *testShell {
	s := new(testShell)
	s.bill = &bill{account: a, stop: func(kernel.Stop) { s.stopped = true }}
	m.adjust(s.bill, held)
	return s
}

func TestTheHeaviestTenantsLargestShellGivesWay(t *testing.T) {
	m := newBudget(1000, new(fakeClock))
	heavy, light := newAccount("heavy"), newAccount("light")
	small, large, other := enrol(m, heavy, usage{processes: 200}), enrol(m, heavy, usage{processes: 250}), enrol(m, heavy, usage{processes: 200})
	asker := enrol(m, light, usage{processes: 340}) // the largest of all
	for range 2 {                                   // the second finds that room is being made
		if stop := m.charge(asker.bill, usage{processes: 50}); stop != nil {
			t.Fatal(stop)
		}
	}
	if asker.stopped || small.stopped || other.stopped || !large.stopped {
		t.Errorf("stopped: light %v, small %v and %v, large %v", asker.stopped, small.stopped, other.stopped, large.stopped)
	}
}

func TestTheShellThatWouldBeLargestIsRefused(t *testing.T) {
	for _, growth := range []usage{{processes: 600}, {files: 600}} {
		m := newBudget(1000, new(fakeClock))
		bystander, asker := enrol(m, newAccount("a"), usage{processes: 500}), enrol(m, newAccount("b"), usage{processes: 10})
		if stop := m.charge(asker.bill, growth); stop == nil || !asker.stopped || bystander.stopped || m.used != 510 {
			t.Errorf("%+v: got %v, with %d used", growth, stop, m.used)
		}
	}
}

func TestFilesThatFillTheBudgetLeaveOthersAnOverdraft(t *testing.T) {
	node := &Node{memory: newBudget(1000, new(fakeClock))}
	m := node.memory
	hoarder, light := enrol(m, newAccount("hoarder"), usage{files: 1000}), enrol(m, newAccount("light"), usage{})
	if m.charge(hoarder.bill, usage{files: 1}) == nil || m.charge(light.bill, usage{processes: 125}) != nil {
		t.Error("the wrong one was refused")
	}
	if m.charge(light.bill, usage{processes: 1}) == nil {
		t.Error("the overdraft has no end")
	}
	<-node.Crowded()
	m.settle(hoarder.bill)
	if tenants := node.Surplus(); len(tenants) > 0 {
		t.Errorf("%q still have a surplus", tenants)
	}
}

func TestATenantWithinItsShareKeepsItsShells(t *testing.T) {
	node := &Node{memory: newBudget(1000, new(fakeClock))}
	for name, files := range map[string]int64{"small": 10, "equal": 125, "large": 200, "largest": 600} {
		enrol(node.memory, newAccount(name), usage{files: files})
	}
	if tenants := node.Surplus(); !slices.Equal(tenants, []string{"largest", "large"}) {
		t.Errorf("the surplus is of %q", tenants)
	}
	for a := range node.memory.accounts {
		if got := (&Tenant{node: node, memory: a}).HasSurplus(); got != (a.files > 125) {
			t.Errorf("%s has a surplus: %v", a.name, got)
		}
	}
}

func TestNewWorkWaitsOnlyOverItsShare(t *testing.T) {
	clock := &fakeClock{armed: make(chan struct{}, 1)}
	m := newBudget(1000, clock)
	heavy := newAccount("heavy")
	shell := enrol(m, heavy, usage{processes: 900})
	if err := m.hold(t.Context(), newAccount("light"), 10); err != nil || shell.stopped {
		t.Errorf("the light tenant got %v", err)
	}
	waitUntil := func(ctx context.Context, event func()) error {
		result := make(chan error)
		go func() { result <- m.hold(ctx, heavy, 10) }()
		<-clock.armed
		event()
		return <-result
	}
	expectRefusal(t, waitUntil(t.Context(), func() { clock.advance(patience) }), NodeMemory, patience)
	if err := waitUntil(context.WithCancel(t.Context())); !errors.Is(err, context.Canceled) {
		t.Errorf("cancelled: %v", err)
	}
	if err := waitUntil(t.Context(), func() { m.adjust(shell.bill, usage{processes: -100}) }); err != nil {
		t.Errorf("after memory was freed: %v", err)
	}
	expectRefusal(t, m.hold(t.Context(), heavy, 900), NodeMemory, patience) // it could never fit, so it does not wait
}

func TestTheLoanFollowsWhatIsUnused(t *testing.T) {
	m := newBudget(1600, new(fakeClock))
	sizes := make(chan int64)
	m.lend(func(bytes int64) { sizes <- bytes })
	shell := enrol(m, newAccount("a"), usage{})
	for _, step := range []struct{ change, want int64 }{{0, 1400}, {500, 900}, {1100, 0}, {-1600, 1400}} {
		m.adjust(shell.bill, usage{processes: step.change})
		if got := <-sizes; got != step.want {
			t.Errorf("after a change of %d the loan is %d, want %d", step.change, got, step.want)
		}
	}
}

func TestNoOrderOfEventsBreaksTheBudget(t *testing.T) {
	const limit = 1000
	rapid.Check(t, func(t *rapid.T) {
		m := newBudget(limit, new(fakeClock))
		accounts := []*account{newAccount("a"), newAccount("b"), newAccount("c")}
		var shells []*testShell
		for i := range 6 {
			shells = append(shells, enrol(m, accounts[i%3], usage{}))
		}
		which, amount := rapid.IntRange(0, len(shells)-1), rapid.Int64Range(1, 400)
		t.Repeat(map[string]func(*rapid.T){
			"compute": func(t *rapid.T) {
				_ = m.charge(shells[which.Draw(t, "shell")].bill, usage{processes: amount.Draw(t, "bytes")})
			},
			"write": func(t *rapid.T) {
				_ = m.charge(shells[which.Draw(t, "shell")].bill, usage{files: amount.Draw(t, "bytes")})
			},
			"exit": func(t *rapid.T) {
				s := shells[which.Draw(t, "shell")]
				m.adjust(s.bill, usage{processes: -min(s.processes, amount.Draw(t, "bytes"))})
			},
			"close": func(t *rapid.T) {
				i := which.Draw(t, "shell")
				m.settle(shells[i].bill)
				m.adjust(shells[i].bill, usage{files: -1}) // from a file that is closed late
				shells[i] = enrol(m, shells[i].account, usage{})
			},
			"": func(t *rapid.T) {
				var used, doomed int64
				for _, s := range shells {
					if used, doomed = used+s.total(), doomed+s.doomed; s.doomed > 0 && !s.stopped {
						t.Fatal("a Shell is counted on to end, and was never stopped")
					}
				}
				if used != m.used || doomed != m.doomed || used-doomed > limit+limit/8 {
					t.Fatalf("the Shells use %d, of which %d is doomed; the budget says %d and %d", used, doomed, m.used, m.doomed)
				}
			},
		})
		for _, s := range shells {
			m.settle(s.bill)
		}
		if m.used != 0 || m.files != 0 || m.doomed != 0 || len(m.accounts) != 0 {
			t.Fatalf("left: %d used, %d in files, %d doomed, %d accounts", m.used, m.files, m.doomed, len(m.accounts))
		}
	})
}
