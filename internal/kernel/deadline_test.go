package kernel

import (
	"context"
	"sync"
	"testing"
	"testing/synctest"
	"time"
)

func TestEachRunEndsAtItsOwnDeadline(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		k := newKernel(t, roomy, nil)
		start := func(timeout time.Duration, program Program) Outcome {
			return must(k.Run(context.Background(), RunConfig{Program: program, Dir: "/tmp", Timeout: timeout, Apart: true}))
		}
		start(2*time.Second, func(*Process) int { return 0 }) // leaves the alarm set

		var runs sync.WaitGroup
		for _, timeout := range []time.Duration{5 * time.Second, time.Second, 3 * time.Second, 3 * time.Second} {
			runs.Go(func() {
				began := time.Now()
				stop := start(timeout, forever).Stop
				if took := time.Since(began); took != timeout || stop == nil || stop.Cause != TimedOut {
					t.Errorf("a run with a timeout of %v ended after %v, by %v", timeout, took, stop)
				}
			})
		}
		runs.Wait()
	})
}

func TestLoadingAModuleTakesNoneOfARunsTime(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		began, loaded := time.Now(), make(chan struct{})
		time.AfterFunc(8*time.Second, func() { close(loaded) })
		outcome := must(newKernel(t, roomy, nil).Run(context.Background(), RunConfig{
			Dir: "/tmp", Timeout: time.Second,
			Program: func(p *Process) int {
				p.AwaitModule(loaded)
				return forever(p)
			},
		}))
		if took := time.Since(began); took != 9*time.Second || outcome.Stop == nil || outcome.Stop.Cause != TimedOut {
			t.Errorf("it ended after %v, by %v", took, outcome.Stop)
		}
	})
}
