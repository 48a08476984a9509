package main

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"time"
)

const (
	leastRounds = 5
	// usualTurn is how long an entrant runs again and again before the next has its turn.
	usualTurn = 20 * time.Millisecond
	// allowance is the time after which a slow entrant is excused the rest of its least rounds.
	allowance = 2 * time.Second
)

// fault says why an entrant has no time.
type fault string

const (
	wrong   fault = "wrong"    // its output was not bash's
	failed  fault = "fails"    // its status was not bash's
	tooSlow fault = "too slow" // it was stopped
)

// timing is one contender's runs of one workload. It is nil for one that did not take part.
type timing struct {
	runs  []time.Duration
	fault fault
}

func (t *timing) counts() bool { return t != nil && t.fault == "" && len(t.runs) > 0 }

func (t *timing) quartile(n int) time.Duration {
	return slices.Sorted(slices.Values(t.runs))[len(t.runs)*n/4]
}

func (t *timing) median() time.Duration { return t.quartile(2) }

// spread is half the range between the quartiles, as a part of the median.
func (t *timing) spread() float64 {
	return float64(t.quartile(3)-t.quartile(1)) / 2 / float64(t.median())
}

// speedOver returns how many times as fast as the other it is, if both were right.
func (t *timing) speedOver(other *timing) (ratio float64, ok bool) {
	if !t.counts() || !other.counts() {
		return 0, false
	}
	return float64(other.median()) / float64(t.median()), true
}

func geometricMean(ratios []float64) float64 {
	var sum float64
	for _, ratio := range ratios {
		sum += math.Log(ratio)
	}
	return math.Exp(sum / float64(len(ratios)))
}

type entrant struct {
	name string
	run  contender
	// apart says that its answer is to another question than the first entrant's, and need only be the same each time.
	apart bool
}

// race gives the entrants turns, round after round, and returns their timings by name. The first one gives the right
// answer, and one that gives another drops out. The first round warms them up: its times count only if they are long.
func race(entrants []entrant, budget, turn time.Duration) (map[string]*timing, error) {
	timings := make(map[string]*timing)
	want := make([]answer, len(entrants))
	for i, e := range entrants {
		timings[e.name], want[i] = new(timing), want[0]
		if i == 0 || e.apart {
			var err error
			if want[i], _, err = e.run(); err != nil {
				return nil, fmt.Errorf("%s: %w", e.name, err)
			}
		}
	}
	spent := make([]time.Duration, len(entrants))
	for round, began := 0, time.Now(); round <= leastRounds || time.Since(began) < budget; round++ {
		for i, e := range entrants {
			t := timings[e.name]
			if t.fault != "" || i > 0 && len(t.runs) > 0 && spent[i] > max(allowance, budget) {
				continue
			}
			start := time.Now()
			if err := t.takeTurn(e.run, want[i], turn); err != nil {
				return nil, fmt.Errorf("%s: %w", e.name, err)
			}
			if spent[i] += time.Since(start); round == 0 && spent[i] < allowance {
				t.runs = nil
			}
		}
	}
	return timings, nil
}

func (t *timing) takeTurn(run contender, want answer, turn time.Duration) error {
	for start := time.Now(); ; {
		got, took, err := run()
		switch {
		case errors.Is(err, errTooSlow):
			t.fault = tooSlow
		case err != nil:
			return err
		case got.status != want.status:
			t.fault = failed
		case got != want:
			t.fault = wrong
		}
		if t.runs = append(t.runs, took); t.fault != "" || time.Since(start) >= turn {
			return nil
		}
	}
}
