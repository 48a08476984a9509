package tool

import (
	"bytes"
	"context"
	"testing"
	"testing/synctest"
	"time"
)

func addJob(t *testing.T, table *jobTable) *job {
	t.Helper()
	j := newJob("label", func() {})
	if _, err := table.add(j); err != nil {
		t.Fatal(err)
	}
	return j
}

func TestJobBounds(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		table := newJobTable(nil)
		first := addJob(t, table)
		for range 99 {
			addJob(t, table)
		}
		if _, err := table.add(newJob("", nil)); err == nil {
			t.Error("101 jobs are running")
		}

		_, _ = first.Write(bytes.Repeat([]byte("x"), 600<<10))
		if kept, dropped := first.output(); len(kept) != 512<<10 || dropped != 88<<10 {
			t.Errorf("kept %d bytes and dropped %d", len(kept), dropped)
		}

		began, reports := time.Now(), 0
		states := table.poll(t.Context(), []*job{first}, func(string) { reports++ })
		if time.Since(began) != 30*time.Second || reports < 29 || states[0].Duration != 30*time.Second {
			t.Errorf("the poll took %v, reported %d times and gave %v", time.Since(began), reports, states)
		}

		table.finish(first, JobCompleted, Result{})
		addJob(t, table)
		time.Sleep(5 * time.Minute)
		kept := len(table.list())
		time.Sleep(time.Second)
		if left := len(table.list()); kept != 101 || left != 100 {
			t.Errorf("%d jobs after five minutes, and then %d", kept, left)
		}
	})
}

func TestResultIsDeliveredOnce(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var notified []string
		table := newJobTable(func(j Job) { notified = append(notified, j.ResultText) })
		polled, abandoned := addJob(t, table), addJob(t, table)
		time.AfterFunc(time.Second, func() { table.finish(polled, JobCompleted, Result{Text: "polled"}) })
		if got := table.poll(t.Context(), []*job{polled}, nil)[0].ResultText; got != "polled" {
			t.Errorf("the poll gave %q", got)
		}
		ctx, cancel := context.WithCancel(t.Context())
		time.AfterFunc(time.Second, func() { cancel(); table.finish(abandoned, JobCompleted, Result{Text: "abandoned"}) })
		table.poll(ctx, []*job{abandoned}, nil)
		synctest.Wait()
		if len(notified) != 1 || notified[0] != "abandoned" {
			t.Errorf("notified of %q", notified)
		}
	})
}
