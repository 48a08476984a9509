package store

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/nacre-sh/nacre/internal/server/store/natstest"
)

func check(t *testing.T, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

func wantError(t *testing.T, err error, text string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), text) {
		t.Fatalf("got the error %v, want one with %q", err, text)
	}
}

func eventually(t *testing.T, what string, done func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !done(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("never came about: " + what)
		}
	}
}

// node is a Store that a test can also stop as a crash would.
type node struct {
	*Store
	t    *testing.T
	once sync.Once
}

func open(t *testing.T, config Config) *node {
	t.Helper()
	if config.Dir == "" {
		config.Dir = t.TempDir()
	}
	if config.Lease == 0 {
		config.Lease = time.Minute
	}
	config.Logger = slog.New(slog.NewTextHandler(t.Output(), nil))
	s, err := Open(t.Context(), config)
	check(t, err)
	n := &node{Store: s, t: t}
	t.Cleanup(n.close)
	return n
}

func (n *node) close() { n.once.Do(n.Close) }
func (n *node) crash() { n.once.Do(n.shutDown) }

func (n *node) create(texts ...string) *Log {
	n.t.Helper()
	l, err := n.Create(n.t.Context(), "acme", 0, false)
	check(n.t, err)
	for _, text := range texts {
		check(n.t, l.Append(n.t.Context(), commitOf(text)))
	}
	return l
}

// take waits for another node's lease to run out, if need be.
func (n *node) take(key Key) (l *Log) {
	n.t.Helper()
	eventually(n.t, "the claim", func() bool {
		var err error
		l, err = n.Claim(n.t.Context(), key)
		if _, elsewhere := errors.AsType[*ElsewhereError](err); !elsewhere {
			check(n.t, err)
		}
		return err == nil
	})
	return l
}

func (n *node) stored() jetstream.StreamState {
	info, err := n.shells.Info(n.t.Context())
	check(n.t, err)
	return info.State
}

func commitOf(text string) Commit {
	return Commit{Bytes: int64(len(text)), Used: time.Now(), Write: func(w io.Writer) error {
		_, err := io.WriteString(w, text)
		return err
	}}
}

func wholeOf(text string) Commit {
	c := commitOf(text)
	c.Whole = true
	return c
}

func holds(t *testing.T, l *Log, want ...string) {
	t.Helper()
	var got []string
	check(t, l.Replay(t.Context(), func(r io.Reader) error {
		data, err := io.ReadAll(r)
		got = append(got, string(data))
		return err
	}))
	if !slices.Equal(got, want) {
		t.Fatalf("the log holds %.20q, want %.20q", got, want)
	}
}

func TestCommitsOfAnySizeOutliveTheNode(t *testing.T) {
	t.Parallel()
	texts := []string{"", "small"}
	for i, size := range []int{maxLast, maxLast + 1, maxPart, 3*maxPart + 1} {
		texts = append(texts, strings.Repeat(fmt.Sprint(i), size))
	}
	config := Config{Dir: t.TempDir()}
	first := open(t, config)
	key := first.create(texts...).key
	_, err := Open(t.Context(), config)
	wantError(t, err, "another nacred is using it")
	first.crash()

	config.Advertise = "http://127.0.0.1:1" // never called
	l, err := open(t, config).Claim(t.Context(), key)
	check(t, err)
	holds(t, l, texts...)
}

func TestTheEmbeddedServerSyncsAndOpensNoPort(t *testing.T) {
	t.Parallel()
	s, err := startServer(t.TempDir(), slog.Default())
	check(t, err)
	defer s.WaitForShutdown()
	defer s.Shutdown()
	if !s.JetStreamConfig().SyncAlways || s.Addr() != nil || s.MonitorAddr() != nil || s.ClusterAddr() != nil {
		t.Errorf("sync: %v, addresses: %v %v %v", s.JetStreamConfig().SyncAlways, s.Addr(), s.MonitorAddr(), s.ClusterAddr())
	}
}

func TestACommitCutShortLeavesNothing(t *testing.T) {
	t.Parallel()
	n := open(t, Config{})
	l := n.create("kept")
	wantError(t, l.Append(t.Context(), Commit{Whole: true, Write: func(w io.Writer) error {
		_, err := w.Write(make([]byte, 2*maxPart+5))
		return errors.Join(err, errors.New("cut"))
	}}), "cut")

	l = n.take(l.key)
	check(t, l.Touch(t.Context(), time.Now()))
	holds(t, l, "kept")
	if !l.NeedsWhole(1 << 30) {
		t.Error("a torn log does not ask for a whole commit")
	}
	wantError(t, l.Append(t.Context(), commitOf("more")), "whole")
	check(t, l.Append(t.Context(), wholeOf("all")), l.Append(t.Context(), commitOf("more")))
	holds(t, n.take(l.key), "all", "more")
	if state := n.stored(); state.Msgs != 2 || l.NeedsWhole(0) {
		t.Errorf("%d records of %d bytes are stored", state.Msgs, state.Bytes)
	}
}

func TestALoadFinishesAPurgeThatWasMissed(t *testing.T) {
	t.Parallel()
	n := open(t, Config{})
	l := n.create("old", "older")
	next := l.head
	next.Base = l.head.seq
	check(t, l.write(t.Context(), commit, next, []byte("new")))
	holds(t, n.take(l.key), "new")
	if count := n.stored().Msgs; count != 1 {
		t.Errorf("%d records are stored", count)
	}
}

func TestDamageAndNewerFormatsAreRefused(t *testing.T) {
	t.Parallel()
	config := Config{Dir: t.TempDir()}
	n := open(t, config)
	l := n.create("one", "two")
	check(t, n.shells.DeleteMsg(t.Context(), l.head.Prev))
	wantError(t, l.Replay(t.Context(), func(r io.Reader) error { _, err := io.ReadAll(r); return err }), "damaged")

	_, err := n.js.PublishMsg(t.Context(), &nats.Msg{Subject: l.key.subject(), Header: nats.Header{headerName: {`{"v":2}`}}})
	check(t, err)
	_, err = n.Claim(t.Context(), l.key)
	wantError(t, err, "use a newer nacred")
	n.close()
	_, err = Open(t.Context(), config)
	wantError(t, err, "format 2, and this nacred reads up to 1")
}

func TestALeaseInANewerFormatIsLeftAlone(t *testing.T) {
	t.Parallel()
	url := natstest.Start(t)
	gone, n := open(t, Config{URL: url, Lease: time.Second}), open(t, Config{URL: url, Lease: 2 * time.Second})
	key := gone.create().key
	for i := range 5 {
		_, err := n.js.Publish(t.Context(), fmt.Sprint(nodePrefix, i), []byte(`{"v":2}`))
		check(t, err)
	}
	gone.crash()
	n.take(key)
	_, err := Open(t.Context(), Config{Dir: t.TempDir(), URL: url})
	wantError(t, err, "use a newer nacred")
}

// unreadable answers some reads as NATS does when its disk fails.
type unreadable struct {
	jetstream.Stream
	failures int
}

func (s *unreadable) GetLastMsgForSubject(ctx context.Context, subject string) (*jetstream.RawStreamMsg, error) {
	if s.failures--; s.failures >= 0 {
		return nil, jetstream.ErrMsgNotFound
	}
	return s.Stream.GetLastMsgForSubject(ctx, subject)
}

func TestAFailedReadDoesNotPassForADeletion(t *testing.T) {
	t.Parallel()
	n := open(t, Config{})
	key := n.create("one").key
	reader := Store{index: n.index, shells: &unreadable{Stream: n.shells, failures: 2}}
	_, err := reader.Get(t.Context(), key)
	check(t, err)
}

func TestALimitInNATSIsReportedAtOnce(t *testing.T) {
	t.Parallel()
	for _, limits := range []jetstream.StreamConfig{{MaxBytes: 10_000}, {MaxMsgSize: 10_000}} {
		n, config := open(t, Config{}), shellStream
		config.MaxBytes, config.MaxMsgSize = limits.MaxBytes, limits.MaxMsgSize
		_, err := n.js.UpdateStream(t.Context(), config)
		check(t, err)
		l := n.create("one")
		wantError(t, l.Append(t.Context(), commitOf(strings.Repeat("x", 20_000))), "NATS could not store it")
		holds(t, n.take(l.key), "one")
	}
}

func TestNamesStayText(t *testing.T) {
	t.Parallel()
	n := open(t, Config{URL: natstest.Start(t)})
	id := n.create().key.ID
	for _, tenant := range []string{"", "*", ">", "acme.x", "a b\r\n\xff"} {
		l, err := n.Create(t.Context(), tenant, 1, false)
		check(t, err)
		if shells, _, err := n.List(t.Context(), tenant, "", 10); err != nil || len(shells) != 1 || shells[0].ID != l.key.ID {
			t.Errorf("tenant %q has %v, %v", tenant, shells, err)
		}
		if _, err := n.Claim(t.Context(), Key{tenant, id}); err != ErrNotFound {
			t.Errorf("tenant %q claims another's shell: %v", tenant, err)
		}
	}
	for _, odd := range []string{"", "*", ">", id + "\n", "\r\n" + id[2:], strings.Repeat("\n", 8) + id[8:], strings.ToUpper(id)} {
		if _, err := n.Get(t.Context(), Key{"acme", odd}); err != ErrNotFound {
			t.Errorf("id %q: %v", odd, err)
		}
	}
}

func TestAWriteWhoseAnswerIsLateCountsOnce(t *testing.T) {
	t.Parallel()
	link := natstest.NewLink(t, natstest.Start(t))
	n := open(t, Config{URL: link.URL})
	l := n.create("one")
	link.Replies.Lock()
	time.AfterFunc(1500*time.Millisecond, link.Replies.Unlock) // the first try has a second
	check(t, l.Append(t.Context(), commitOf("two")), l.Append(t.Context(), commitOf("three")))
	holds(t, n.take(l.key), "one", "two", "three")
}

func TestAWriteThatWasGivenUpCannotLandAfterALoad(t *testing.T) {
	t.Parallel()
	n := open(t, Config{})
	l := n.create("one")
	late, ended := *l, t.Context()
	ended, cancel := context.WithCancel(ended)
	cancel()
	if l.Append(ended, commitOf("two")) == nil || l.Append(t.Context(), commitOf("three")) == nil {
		t.Fatal("a log goes on after a failed write")
	}
	l = n.take(l.key)
	if err := late.Append(t.Context(), commitOf("two")); err != errTaken {
		t.Errorf("the late write gave %v", err)
	}
	check(t, l.Append(t.Context(), commitOf("other")))
	holds(t, l, "one", "other")
}

func TestANodeThatWasCutOffIsFenced(t *testing.T) {
	t.Parallel()
	url := natstest.Start(t)
	link := natstest.NewLink(t, url)
	a, b := open(t, Config{URL: link.URL, Advertise: "a", Lease: time.Second}), open(t, Config{URL: url, Lease: 2 * time.Second})
	stale := a.create("one")

	link.Requests.Lock()
	taken := b.take(stale.key)
	if a.Healthy() {
		t.Error("both nodes hold the shell")
	}
	check(t, taken.Append(t.Context(), commitOf("from b")))
	link.Requests.Unlock()

	if held, err := stale.Held(t.Context()); held || err != nil || !stale.Lost() {
		t.Errorf("held: %v, %v", held, err)
	}
	if err := stale.Append(t.Context(), wholeOf("from a")); err != errTaken {
		t.Errorf("the stale write gave %v", err)
	}
	holds(t, taken, "one", "from b")
	holds(t, a.create("a new session works"), "a new session works")
}

func TestALeaseThatNobodyEndedGoesOn(t *testing.T) {
	t.Parallel()
	link := natstest.NewLink(t, natstest.Start(t))
	a, b := open(t, Config{URL: link.URL, Lease: time.Second}), open(t, Config{URL: link.URL, Lease: time.Second})
	logs := []*Log{a.create(), b.create()}
	link.Requests.Lock()
	eventually(t, "the lapse", func() bool { return !a.Healthy() && !b.Healthy() })
	time.Sleep(time.Second)
	link.Requests.Unlock()
	for _, l := range logs {
		if held, err := l.Held(t.Context()); !held {
			t.Errorf("an outage of NATS cost a node its shells: %v", err)
		}
	}
}

func TestShellsMoveAtOnceWhenTheirNodeIsKnownToHaveGone(t *testing.T) {
	t.Parallel()
	url := natstest.Start(t)
	config := Config{URL: url, Dir: t.TempDir(), Advertise: "a", Lease: maxLease}
	a, b := open(t, config), open(t, Config{URL: url, Lease: time.Second})
	idle, busy, freed := a.create().key, a.create().key, a.create()
	elsewhere := func(key Key) {
		t.Helper()
		if _, err := b.Claim(t.Context(), key); err == nil || *err.(*ElsewhereError) != (ElsewhereError{"a"}) {
			t.Fatalf("got %v", err)
		}
	}
	elsewhere(freed.key)
	check(t, freed.Free(t.Context(), time.Now()))
	b.take(freed.key)

	a.crash()
	a = open(t, config)
	for _, key := range []Key{idle, busy, busy} {
		_, err := a.Claim(t.Context(), key)
		check(t, err)
	}
	if records, _ := a.Written(); records != 2 {
		t.Errorf("two shells took %d writes to claim", records)
	}
	elsewhere(idle)
	a.Leave(t.Context(), []string{busy.ID})
	b.take(idle)
	elsewhere(busy)
	a.close()
	b.take(busy)
}

func TestLimitsHoldAcrossNodes(t *testing.T) {
	t.Parallel()
	url := natstest.Start(t)
	nodes := []*node{open(t, Config{URL: url}), open(t, Config{URL: url})}
	var made atomic.Int32
	var all sync.WaitGroup
	for i := range 40 {
		all.Go(func() {
			if _, err := nodes[i%2].Create(t.Context(), "many", 7, false); err == nil {
				made.Add(1)
			} else if limit, ok := errors.AsType[*LimitError](err); !ok || limit.Shells != 7 {
				t.Error(err)
			}
		})
	}
	all.Wait()
	first, more, err := nodes[0].List(t.Context(), "many", "", 4)
	check(t, err)
	rest, evenMore, err := nodes[1].List(t.Context(), "many", first[3].ID, 4)
	if made.Load() != 7 || !more || len(rest) != 3 || evenMore || err != nil {
		t.Errorf("made %d, and listed %d and %d: %v", made.Load(), len(first), len(rest), err)
	}

	logs := []*Log{nodes[0].create(), nodes[1].create()}
	grow := func(l *Log, bytes, limit int64) error {
		c := commitOf("")
		c.Bytes, c.MaxBytes = bytes, limit
		return l.Append(t.Context(), c)
	}
	check(t, grow(logs[0], 700, 1000))
	wantError(t, grow(logs[1], 700, 1000), "stored would be passed")
	check(t, grow(logs[0], 600, 10), grow(logs[1], 400, 1000), logs[0].Delete(t.Context()), grow(logs[1], 1000, 1000))
}

func TestDeletedShellsAndUnfinishedForksAreRemoved(t *testing.T) {
	t.Parallel()
	url := natstest.Start(t)
	a, b := open(t, Config{URL: url}), open(t, Config{URL: url})
	l := a.create(string(bytes.Repeat([]byte("x"), 1<<20)))
	fork, err := a.Create(t.Context(), "acme", 0, true)
	check(t, err, l.Delete(t.Context()))
	if state := a.stored(); state.Msgs != 2 || state.Bytes > 1000 {
		t.Errorf("%d records of %d bytes are stored", state.Msgs, state.Bytes)
	}
	for _, key := range []Key{l.key, fork.key} {
		if _, err := b.Claim(t.Context(), key); err != ErrNotFound {
			t.Errorf("got %v", err)
		}
	}
	for range 2 {
		a.tidy(t.Context(), time.Now().Add(time.Second))
	}
	if count := a.stored().Msgs; count != 0 {
		t.Errorf("%d records are stored", count)
	}

	// As if b had been cut off for all that time.
	b.index.apply(Key{"acme", newID(time.Now())}, record{Kind: commit, Bytes: 5, seq: 1})
	b.tidy(t.Context(), time.Time{})
	if usage := b.Usage("acme"); usage != (Usage{}) {
		t.Errorf("the usage is %+v", usage)
	}
}

func TestAStreamThatCouldLoseShellsIsRefused(t *testing.T) {
	t.Parallel()
	url := natstest.Start(t)
	edited := shellStream
	edited.MaxAge = time.Hour
	_, err := natstest.Connect(t, url).CreateStream(t.Context(), edited)
	check(t, err)
	_, err = Open(t.Context(), Config{Dir: t.TempDir(), URL: url})
	wantError(t, err, "max_age")
}
