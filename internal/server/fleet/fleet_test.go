package fleet_test

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/spf13/afero"

	"github.com/nacre-sh/nacre/internal/server/fleet"
	"github.com/nacre-sh/nacre/internal/server/store"
	"github.com/nacre-sh/nacre/internal/server/store/natstest"
	"github.com/nacre-sh/nacre/interp"
	"github.com/nacre-sh/nacre/interp/tool"
	"github.com/nacre-sh/nacre/policy"
)

// stored returns the bytes in the stream of shells.
func stored(t *testing.T, url string) uint64 {
	stream, err := natstest.Connect(t, url).Stream(t.Context(), "NACRE_SHELLS")
	check(t, err)
	return stream.CachedInfo().State.Bytes
}

func TestAShellOutlivesEvictionAndRestart(t *testing.T) {
	t.Parallel()
	config := fleet.Config{Store: store.Config{Dir: t.TempDir()}}
	n := start(t, config)
	id := n.create()
	equal(t, "shells in memory", n.Stats().Resident, 0)
	n.run(id, `mkdir d; cd d; echo one > f; ln f ../g; x=1; hi() { echo "hi $x"; }; echo t > /tmp/t; echo h > ~/h`, "")
	n.evictAll()
	n.run(id, `echo two >> f; x=2`, "")
	n.close(t.Context())
	is(t, errOf(n.try(id, "true")), fleet.ErrUnavailable)

	n = start(t, config)
	n.run(id, `hi; pwd; cat ../g /tmp/t ~/h`, "hi 2\n/workspace/d\none\ntwo\nt\nh\n")
	is(t, errOf(n.Acquire(t.Context(), "other", id)), fleet.ErrNotFound)
	is(t, errOf(n.Get(t.Context(), "other", id)), fleet.ErrNotFound)
	is(t, errOf(n.Fork(t.Context(), "other", id)), fleet.ErrNotFound)
	is(t, n.Delete(t.Context(), "other", id), fleet.ErrNotFound)
}

func TestReadingNeedsNoWordToNATS(t *testing.T) {
	t.Parallel()
	link := natstest.NewLink(t, natstest.Start(t))
	n := start(t, fleet.Config{Store: store.Config{URL: link.URL, Lease: 10 * time.Minute}})
	id := n.create()
	n.run(id, `echo text > f; x=1`, "")
	before := n.Stats().Records
	read := func() {
		for _, script := range []string{
			"cat f", "grep -c e f | wc -l; false", "ls -l . /tmp; exit 3", "cat <<< $(find . -name f)", "x=1",
			"(cd /tmp; y=2)", "set -e; trap : EXIT; nope", "sort f | uniq | { read -r a; echo $a; } | cat", "echo $SECONDS $_ $? $LINENO",
		} {
			check(t, errOf(n.try(id, script)))
			equal(t, "records after "+script, n.Stats().Records, before)
		}
	}
	func() {
		link.Requests.Lock()
		defer link.Requests.Unlock()
		read()
	}()
	n.evictAll()
	read()
}

func TestTheLogStaysInProportion(t *testing.T) {
	t.Parallel()
	url := natstest.Start(t)
	n := start(t, fleet.Config{Store: store.Config{URL: url}})
	id := n.create()
	n.run(id, `head -c 8M /dev/urandom > big`, "")
	before := n.Stats().Bytes
	n.run(id, `echo more >> big; mv big moved`, "")
	if written := n.Stats().Bytes - before; written > 500 {
		t.Errorf("an append and a rename wrote %d bytes", written)
	}
	n.run(id, `rm moved`, "")
	if size := stored(t, url); size > 10_000 {
		t.Errorf("%d bytes are stored of a shell without files", size)
	}
	for range 200 {
		n.run(id, `echo x >> f`, "")
	}
	if size, stats := stored(t, url), n.Stats(); size > 50_000 || stats.Compactions > 6 {
		t.Errorf("%d bytes are stored after %d compactions", size, stats.Compactions)
	}
	n.evictAll()
	n.run(id, `wc -l < f`, "200\n")
}

func TestForksAreApartAndDeletionRemovesData(t *testing.T) {
	t.Parallel()
	url := natstest.Start(t)
	n := start(t, fleet.Config{Store: store.Config{URL: url}})
	id := n.create()
	n.run(id, `head -c 1M /dev/urandom > big; echo one > f; x=1`, "")
	fork, err := n.Fork(t.Context(), acme, id)
	check(t, err)
	n.run(id, `echo two >> f`, "")
	n.evictAll()
	n.run(id, `cat f`, "one\ntwo\n")

	wait := n.startRun(id, `: > /tmp/started; sleep 600`)
	check(t, n.Delete(t.Context(), acme, id))
	is(t, wait(), fleet.ErrUnavailable)
	is(t, errOf(n.try(id, "true")), fleet.ErrNotFound)
	n.run(fork.ID, `cat f; echo $x; wc -c < big`, "one\n1\n1048576\n")
	check(t, n.Delete(t.Context(), acme, fork.ID))
	if size := stored(t, url); size > 1000 || n.Usage(acme) != (store.Usage{}) {
		t.Errorf("%d bytes are stored, and the usage is %+v", size, n.Usage(acme))
	}
}

func TestARunPastTheLimitIsUndone(t *testing.T) {
	t.Parallel()
	n := start(t, fleet.Config{})
	n.change(func(t *fleet.Tenant) { t.MaxBytes, t.MaxShells = 100_000, 2 })
	id := n.create()
	n.run(id, `x=1; head -c 60000 /dev/zero > a`, "")
	_ = as[*fleet.LimitError](t, errOf(n.try(id, `x=2; cp a b`)))
	n.run(id, `echo $x *`, "1 a\n")
	equal(t, "the limit", as[*fleet.LimitError](t, errOf(n.Fork(t.Context(), acme, id))).Bytes, 100_000)
	n.create()
	equal(t, "the limit", as[*fleet.LimitError](t, errOf(n.Create(t.Context(), acme))).Shells, 2)

	n.change(func(t *fleet.Tenant) { t.MaxBytes = 1 })
	n.run(id, `rm a`, "")

	hold := n.acquire(id)
	check(t, afero.WriteFile(hold.Shell.Files(), "half", nil, 0o644))
	hold.Rollback()
	hold.Release()
	n.run(id, `ls`, "")
}

func TestAnswersAreKeptWithTheirChanges(t *testing.T) {
	t.Parallel()
	n := start(t, fleet.Config{})
	id := n.create()
	attempt := func(i int) fleet.Attempt { return fleet.Attempt{Key: fmt.Sprint(i), Request: []byte("request")} }
	answer := func(i int) string { return strings.Repeat(fmt.Sprint(i%10), 1<<20) }
	for i := range 14 {
		hold := n.acquire(id)
		_, found, err := hold.Recall(attempt(i))
		equal(t, "found", found, false)
		check(t, err, hold.CommitAnswer(t.Context(), attempt(i), []byte(answer(i))))
		hold.Release()
	}
	equal(t, "compactions", n.Stats().Compactions, 1)
	n.evictAll()
	hold := n.acquire(id)
	for i := range 14 {
		if got, found, err := hold.Recall(attempt(i)); i < 10 {
			is(t, err, fleet.ErrAnswerGone)
		} else if !found || string(got) != answer(i) {
			t.Errorf("answer %d: %.10q, %v", i, got, err)
		}
	}
	_, _, err := hold.Recall(fleet.Attempt{Key: "13", Request: []byte("another")})
	is(t, err, fleet.ErrKeyReused)
}

func TestJobsAreSavedBetweenRunsAndNeverHalfARun(t *testing.T) {
	t.Parallel()
	config := fleet.Config{Store: store.Config{Dir: t.TempDir()}, Idle: 20 * time.Millisecond}
	n := start(t, config)
	id := n.create()
	n.run(id, `{ until [ -e go ]; do sleep 0.05; done; echo job > f; sleep 600; } &`, "")
	n.Evict(acme, func() bool { return false })
	n.run(id, `: > go`, "")
	info, err := n.Get(t.Context(), acme, id)
	check(t, err)
	hold := n.acquire(id)
	_, missing := hold.Shell.Files().Stat("f")
	hold.Release()
	if missing != nil {
		eventually(t, "the job's save", func() bool { now, _ := n.Get(t.Context(), acme, id); return now.Bytes > info.Bytes })
	}
	equal(t, "loads", n.Stats().Loads, 1)

	wait := n.startRun(id, `echo half > f; : > /tmp/started; sleep 600`)
	time.Sleep(1200 * time.Millisecond) // for a sweep to pass
	ended, cancel := context.WithCancel(t.Context())
	cancel()
	n.close(ended)
	is(t, wait(), fleet.ErrUnavailable)
	start(t, config).run(id, `cat f; ls /tmp`, "job\n")
}

func TestAnObserverNeverWaitsForARun(t *testing.T) {
	t.Parallel()
	loading, observed := make(chan struct{}), make(chan error, 1)
	n := start(t, fleet.Config{Admit: func(context.Context, string, int64) (func(), error) {
		close(loading)
		time.Sleep(100 * time.Millisecond) // for the observer to find the shell not yet in memory
		return func() {}, nil
	}})
	id := n.create()
	go func() {
		<-loading
		hold, err := n.Observe(t.Context(), acme, id)
		if err == nil {
			hold.Release()
		}
		observed <- err
	}()
	n.acquire(id)
	eventually(t, "the observer's hold", func() bool { return len(observed) > 0 })
	check(t, <-observed)
}

func TestArtifactsKeepTheirIDs(t *testing.T) {
	t.Parallel()
	n := start(t, fleet.Config{})
	id := n.create()
	for i := range 2 {
		hold := n.acquire(id)
		input := fmt.Sprintf(`{"command": "seq %d 30000"}`, i)
		result, err := hold.Tools.Call(t.Context(), tool.Call{Name: "bash", Input: json.RawMessage(input)})
		check(t, err, hold.Commit(t.Context()))
		hold.Release()
		equal(t, "it names its artifact", strings.Contains(result.Text, fmt.Sprint("artifact://", i)), true)
		n.evictAll()
	}
	data, err := n.acquire(id).Tools.Artifact("artifact://0")
	check(t, err)
	equal(t, "the first artifact", string(data[:4]), "0\n1\n")
}

func TestNewSettingsApplyAndLoseNothing(t *testing.T) {
	t.Parallel()
	n := start(t, fleet.Config{})
	id := n.create()
	set := func(p policy.Policy) {
		n.change(func(t *fleet.Tenant) { t.Shell, t.Revision = workspace(p), t.Revision+1 })
	}
	n.run(id, `seq 1000 > f; x=1; sleep 600 &`, "")
	set(policy.Policy{Limits: policy.Limits{Script: 20}})
	eventually(t, "the end of the job", func() bool { return n.Stats().Resident == 0 })
	if got, err := n.try(id, `echo this is longer than that`); err != nil || !strings.Contains(got, "script too long") {
		t.Errorf("got %q, %v", got, err)
	}
	for _, p := range []policy.Policy{{Profile: policy.ReadOnly}, {Limits: policy.Limits{FileBytes: 100}}} {
		set(p)
		is(t, errOf(n.try(id, "true")), fleet.ErrUnfit)
	}
	set(policy.Policy{})
	n.run(id, `echo $x; wc -l < f`, "1\n1000\n")
	set(policy.Policy{Profile: policy.ReadOnly})
	check(t, n.Delete(t.Context(), acme, id))
}

func TestUnusedShellsLeaveMemoryAndThenExpire(t *testing.T) {
	t.Parallel()
	url := natstest.Start(t)
	n := start(t, fleet.Config{Store: store.Config{URL: url}, Idle: 100 * time.Millisecond, Expire: 3 * time.Second})
	unused := n.create()
	n.run(unused, `head -c 1M /dev/urandom > big`, "")
	eventually(t, "the eviction", func() bool { return n.Stats().Resident == 0 })
	read := n.create()
	// Holds that save nothing count as uses too.
	for end := time.Now().Add(4 * time.Second); time.Now().Before(end) || n.Stats().Expired == 0; time.Sleep(20 * time.Millisecond) {
		n.acquire(read).Release()
		if time.Since(end) > time.Minute {
			t.Fatal("nothing expired")
		}
	}
	is(t, errOf(n.Get(t.Context(), acme, unused)), fleet.ErrNotFound)
	if size := stored(t, url); size > 100_000 {
		t.Errorf("%d bytes are stored", size)
	}
}

func TestShellsMoveBetweenNodes(t *testing.T) {
	t.Parallel()
	url := natstest.Start(t)
	a := start(t, fleet.Config{Store: store.Config{URL: url, Advertise: "a"}})
	b := start(t, fleet.Config{Store: store.Config{URL: url, Advertise: "b", Lease: 3 * time.Second}})
	idle, busy, busier := a.create(), a.create(), a.create()
	a.run(idle, `x=1`, "")
	hold, longer := a.acquire(busy), a.acquire(busier)
	equal(t, "the holder", as[*fleet.ElsewhereError](t, errOf(b.try(idle, "true"))).URL, "a")
	_ = as[*fleet.ElsewhereError](t, b.Delete(t.Context(), acme, idle))

	var closing sync.WaitGroup
	closing.Go(func() { a.close(t.Context()) })
	eventually(t, "the idle shell's move", func() bool { got, _ := b.try(idle, `echo $x`); return got == "1\n" })
	_ = as[*fleet.ElsewhereError](t, errOf(b.try(busy, "true")))
	check(t, errOf(hold.Shell.Run(t.Context(), interp.Request{Script: `x=2`})), hold.Commit(t.Context()))
	hold.Release()
	eventually(t, "the busy shell's move", func() bool { got, _ := b.try(busy, `echo $x`); return got == "2\n" })
	_ = as[*fleet.ElsewhereError](t, errOf(b.try(busier, "true")))
	longer.Release()
	closing.Wait()
	eventually(t, "the last shell's move", func() bool { return errOf(b.try(busier, "true")) == nil })
}

func TestCallsEvictionsAndReloadsTogetherLoseNothing(t *testing.T) {
	t.Parallel()
	n := start(t, fleet.Config{Store: store.Config{URL: natstest.Start(t)}, Idle: time.Millisecond})
	ids := []string{n.create(), n.create()}
	var all sync.WaitGroup
	for worker := range 6 {
		all.Go(func() {
			for i := range 10 {
				if _, err := n.try(ids[worker%2], `echo x >> f; ((++count))`); err != nil {
					t.Error(err)
				}
				if hold, err := n.Observe(t.Context(), acme, ids[worker%2]); err != nil {
					t.Error(err)
				} else {
					if i%4 == 0 {
						n.change(func(t *fleet.Tenant) { t.Revision++ })
					}
					if data, err := afero.ReadFile(hold.Shell.Files(), "f"); len(data) < 2*(i+1) {
						t.Errorf("read %q, %v", data, err)
					}
					hold.Release()
				}
				n.Evict(acme, func() bool { return false })
			}
		})
	}
	all.Wait()
	for _, id := range ids {
		n.run(id, `echo $count; wc -l < f`, "30\n30\n")
	}
}
