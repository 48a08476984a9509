//go:build unix

package main_test

import (
	"context"
	"crypto/md5"
	"errors"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/nacre-sh/nacre/internal/server/servertest"
)

// writer takes a shell through numbered steps. Each first describes the shell, and then changes all
// that it described. So the next answer shows a step that was lost, run twice or saved in part.
type writer struct {
	shell string
	size  int // of the file that each step rewrites
	// A keyed writer counts on its Idempotency-Key to run a step once. The others' scripts look first.
	keyed bool

	acknowledged atomic.Int64
	// inDoubt says that the next step has been sent, and not answered.
	inDoubt bool
}

const (
	describe = `echo "$n $PWD" *; step; cat here /tmp/there ~/log; md5sum < ../data; `
	// change is to be given the size.
	change = `old=$PWD; n=$((n+1)); mkdir /workspace/d$n; cd /workspace/d$n; echo $n > here; yes $n | head -c %d > ../data
		echo $n > /tmp/there; echo $n >> ~/log; eval "step() { echo step $n; }"; [ $n = 1 ] || rm -r $old; `
)

// described is what describe prints after n steps.
func (w *writer) described(n int64) string {
	var log strings.Builder
	for i := range n {
		fmt.Fprintln(&log, i+1)
	}
	data := strings.Repeat(fmt.Sprintln(n), w.size/2)[:w.size]
	return fmt.Sprintf("%[1]d /workspace/d%[1]d here\nstep %[1]d\n%[1]d\n%[1]d\n%s%x  -\n", n, &log, md5.Sum([]byte(data)))
}

var errWrongState = errors.New("the shell is in the wrong state")

func (w *writer) step(ctx context.Context, client servertest.Client) error {
	n := w.acknowledged.Load()
	script, headers := fmt.Sprintf(change, w.size), []string{"Idempotency-Key", fmt.Sprint(n)}
	if !w.keyed {
		script, headers = fmt.Sprintf("if ((n == %d)); then %s fi", n, script), nil
	}
	got, err := client.Run(ctx, w.shell, describe+script, headers...)
	switch {
	case err != nil:
		w.inDoubt = true
		return err
	case w.inDoubt && !w.keyed && got == servertest.Result{Stdout: w.described(n + 1)}:
		// It was saved, and its answer lost.
	case got != servertest.Result{Stdout: w.described(n)}:
		return fmt.Errorf("%w after %d steps (keyed: %v, size: %d): %+v", errWrongState, n, w.keyed, w.size, got)
	}
	w.inDoubt = false
	w.acknowledged.Add(1)
	return nil
}

// load is writers that call its nodes in turn, and try again whenever a node is gone or unavailable.
type load struct {
	t       *testing.T
	writers []*writer
	stop    func()
}

// newLoad shares the writers' shells out among nodes. A large one's step takes three NATS messages,
// and about every third is a compaction.
func newLoad(t *testing.T, nodes ...*process) *load {
	l := &load{t: t, stop: func() {}}
	for i, size := range []int{100, 100, 1_200_000, 1_200_000, 70_000, 70_000} {
		node := nodes[i%len(nodes)]
		w := &writer{shell: node.create(), size: size, keyed: i%2 == i/2%2}
		node.run(w.shell, fmt.Sprintf(change, size), "", "Idempotency-Key", "first")
		w.acknowledged.Store(1)
		l.writers = append(l.writers, w)
	}
	t.Cleanup(func() { l.stop() })
	return l
}

func (l *load) start(nodes ...*process) {
	ctx, cancel := context.WithCancel(l.t.Context())
	var all sync.WaitGroup
	l.stop = func() { cancel(); all.Wait() }
	for _, w := range l.writers {
		all.Go(func() {
			for i := 0; ctx.Err() == nil; i++ {
				// A hang-up would cancel a run, whose changes until then are kept.
				err := w.step(l.t.Context(), nodes[i%len(nodes)].client)
				if _, refused := errors.AsType[*servertest.StatusError](err); refused && !isUnavailable(err) || errors.Is(err, errWrongState) {
					l.t.Error(err)
					return
				} else if err != nil {
					time.Sleep(10 * time.Millisecond)
				}
			}
		})
	}
}

// advance waits until every writer has had so many more steps acknowledged.
func (l *load) advance(steps int64) {
	l.t.Helper()
	var goals []int64
	for _, w := range l.writers {
		goals = append(goals, w.acknowledged.Load()+steps)
	}
	for i, w := range l.writers {
		await(l.t, "every shell's progress", func() bool { return w.acknowledged.Load() >= goals[i] || l.t.Failed() })
	}
	if l.t.Failed() {
		l.t.FailNow()
	}
}

// verify is for a load that has stopped. It changes nothing, so it also sees what a retry would cover up.
func (l *load) verify(node *process) {
	l.t.Helper()
	for _, w := range l.writers {
		var got servertest.Result
		persist(l.t, func() (err error) {
			got, err = node.client.Run(l.t.Context(), w.shell, describe)
			return err
		})
		if n := w.acknowledged.Load(); got.Stdout != w.described(n) && (!w.inDoubt || got.Stdout != w.described(n+1)) {
			l.t.Fatalf("%v after %d steps (size: %d): %+v", errWrongState, n, w.size, got)
		}
	}
}
