//go:build unix

package main_test

import (
	"math/rand/v2"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/nats-io/nats.go"

	"github.com/nacre-sh/nacre/internal/server/store/natstest"
)

func TestKillsUnderLoadLoseNothingAndSaveNoHalfRun(t *testing.T) {
	t.Parallel()
	s, data := newSite(t), t.TempDir()
	node := s.start(data)
	load, random := newLoad(t, node), rand.New(rand.NewPCG(1, 2))
	for range 20 {
		load.start(node)
		load.advance(1)
		time.Sleep(time.Duration(random.Int64N(int64(60 * time.Millisecond))))
		node.Kill()
		load.stop()
		node = s.start(data)
		load.verify(node)
	}
	succeed(t, node.Stop())

	// The embedded server's files are those of any NATS server.
	state := shellStream(t, natstest.Connect(t, natstest.StartIn(t, filepath.Join(data, "nats")))).State
	if state.Bytes > 20<<20 { // of at least 48 MB that were written
		t.Errorf("the logs were not compacted: %d bytes are stored", state.Bytes)
	}
	t.Logf("%d records of %d are left", state.Msgs, state.LastSeq)
}

func TestARetryAfterACrashRunsOnce(t *testing.T) {
	t.Parallel()
	s, data := newSite(t), t.TempDir()
	node := s.start(data)
	shell := node.create()
	const answered, cut = `echo answered >> f; wc -l < f`, `echo cut >> f; ` + atGate + `wc -l < f`
	node.run(shell, answered, "1\n", "Idempotency-Key", "a")
	wait := node.runToGate(shell, cut, "Idempotency-Key", "b")
	if node.Kill(); wait() == nil {
		t.Fatal("a run that never ended was answered")
	}
	s.openGate()
	node = s.start(data)
	for range 2 {
		node.run(shell, answered, "1\n", "Idempotency-Key", "a")
		node.run(shell, cut, "2\n", "Idempotency-Key", "b")
	}
	node.run(shell, `cat f`, "answered\ncut\n")
}

func TestOnlyChangesAreSaved(t *testing.T) {
	t.Parallel()
	url := natstest.Start(t)
	link, js := natstest.NewLink(t, url), natstest.Connect(t, url)
	node := newSite(t).join(link.URL, "10m")
	shell := node.create()
	node.run(shell, `seq 500000 > big; x=1`, "")
	before := shellStream(t, js).State
	node.run(shell, `echo more >> big; mv big moved; x=2`, "")
	after := shellStream(t, js).State
	if after.LastSeq != before.LastSeq+1 || after.Bytes-before.Bytes > 2000 {
		t.Errorf("an append and a rename took %d records and %d bytes", after.LastSeq-before.LastSeq, after.Bytes-before.Bytes)
	}

	func() {
		link.Requests.Lock()
		defer link.Requests.Unlock()
		node.run(shell, `tail -n 1 moved; x=2; (cd /tmp; y=3); ls | wc -l`, "more\n1\n")
		if status := node.status("GET", "/v1/shells/"+shell+"/files/workspace/moved"); status != http.StatusOK {
			t.Errorf("reading a file without NATS gave %d", status)
		}
	}()
	succeed(t, node.Stop())
	if last := shellStream(t, js).State.LastSeq; last != after.LastSeq {
		t.Errorf("reading and stopping took %d records", last-after.LastSeq)
	}
}

func TestShellsLeaveMemoryAndTheStore(t *testing.T) {
	t.Parallel()
	s, url := newSite(t), natstest.Start(t)
	node, js := s.join(url, "1m", "--idle", "100ms"), natstest.Connect(t, url)
	deleted, expired := node.create(), node.create()
	for _, shell := range []string{deleted, expired} {
		node.run(shell, `head -c 1000000 /dev/urandom > f`, "")
	}
	await(t, "the evictions", func() bool { return node.metric("resident_shells") == 0 })
	node.run(deleted, `wc -c < f`, "1000000\n")
	status := node.status("DELETE", "/v1/shells/"+deleted)
	if size := shellStream(t, js).State.Bytes; status != http.StatusNoContent || size < 1_000_000 || size > 1_010_000 {
		t.Errorf("a deletion gave %d, and left %d bytes", status, size)
	}
	succeed(t, node.Stop())

	node = s.join(url, "1m", "--expire", "100ms")
	await(t, "the expiry", func() bool { return node.metric("shell_expiries_total") == 1 })
	status = node.status("GET", "/v1/shells/"+expired)
	if size := shellStream(t, js).State.Bytes; status != http.StatusNotFound || size > 1000 {
		t.Errorf("an expired shell gave %d, and left %d bytes", status, size)
	}
}

func TestAFailedSaveIsNotAcknowledgedAndLeavesNoTrace(t *testing.T) {
	t.Parallel()
	url := natstest.Start(t)
	node, js := newSite(t).join(url, "1m"), natstest.Connect(t, url)
	shell := node.create()
	node.run(shell, `x=1; echo one > f`, "")
	limit := func(bytes int64) {
		config := shellStream(t, js).Config
		config.MaxBytes = bytes
		_, err := js.UpdateStream(t.Context(), config)
		succeed(t, err)
	}
	limit(800_000) // the first of its messages fits
	const script = `((++x)); echo two >> f; yes | head -c 1200000 > big`
	if _, err := node.client.Run(t.Context(), shell, script, "Idempotency-Key", "a"); !isUnavailable(err) {
		t.Fatalf("a run that could not be saved gave %v", err)
	}
	node.run(shell, `echo $x *; cat f`, "1 f\none\n")
	limit(-1)
	node.run(shell, script, "", "Idempotency-Key", "a")
	node.run(shell, `echo $x *; cat f`, "2 big f\none\ntwo\n")
}

func TestANewerFormatIsRefused(t *testing.T) {
	t.Parallel()
	s, url := newSite(t), natstest.Start(t)
	node, js := s.join(url, "1m"), natstest.Connect(t, url)
	shell := node.create()
	_, err := js.PublishMsg(t.Context(), &nats.Msg{Subject: "nacre.shell.tYWNtZQ." + shell, Header: nats.Header{"Nacre-Record": {`{"v":2}`}}})
	succeed(t, err)
	_, running := node.client.Run(t.Context(), shell, "true")
	second, starting := s.nacred.Start(t.TempDir(), "--nats", url)
	if starting == nil {
		second.Kill()
	}
	for _, err := range []error{running, starting} {
		if err == nil || !strings.Contains(err.Error(), "format 2, and this nacred reads up to 1: use a newer nacred") {
			t.Errorf("got %v", err)
		}
	}
}

func TestACopyOfTheDataDirectoryIsABackup(t *testing.T) {
	t.Parallel()
	s, data, backup := newSite(t), t.TempDir(), t.TempDir()
	node := s.start(data)
	shell := node.create()
	node.run(shell, `x=1; echo one > f`, "")
	succeed(t, node.Stop(), os.CopyFS(backup, os.DirFS(data)))
	s.start(data).run(shell, `x=2; rm f`, "")

	node = s.start(backup)
	node.run(shell, `echo $x; cat f; x=3`, "1\none\n")
	succeed(t, node.Stop())
	s.join(natstest.StartIn(t, filepath.Join(backup, "nats")), "1m").run(shell, `echo $x; cat f`, "3\none\n")
}
