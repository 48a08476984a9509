//go:build unix

package main_test

import (
	"net/http"
	"net/http/httptrace"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/nats-io/nats.go/jetstream"

	"github.com/nacre-sh/nacre/internal/server/servertest"
	"github.com/nacre-sh/nacre/internal/server/store/natstest"
)

func TestShellsOutliveANodeAndThenANATSServer(t *testing.T) {
	t.Parallel()
	s, cluster := newSite(t), natstest.StartCluster(t)
	js := cluster.Connect()
	a, b := s.join(cluster.URL, "2s"), s.join(cluster.URL, "2s")
	if replicas := shellStream(t, js).Config.Replicas; replicas != 3 {
		t.Fatalf("the stream has %d replicas", replicas)
	}
	load := newLoad(t, a, b)
	load.start(a, b)
	load.advance(3)
	a.Kill()
	load.advance(3)
	leader := shellStream(t, js).Cluster.Leader
	cluster.Kill(leader)
	load.advance(3)

	// The server that comes back must stand in for the next to go.
	cluster.Start(leader)
	await(t, "the server's return", func() bool {
		group := shellStream(t, js).Cluster
		return len(group.Replicas) == 2 && !slices.ContainsFunc(group.Replicas, func(p *jetstream.PeerInfo) bool { return !p.Current })
	})
	cluster.Kill(shellStream(t, js).Cluster.Leader)
	load.advance(3)

	// A new node has nothing but the store to go by.
	b.Kill()
	load.stop()
	load.verify(s.join(cluster.URL, "2s"))
}

func TestAPausedNodeNeitherOverwritesNorAnswersFromThePast(t *testing.T) {
	t.Parallel()
	s, cluster := newSite(t), natstest.StartCluster(t)
	cluster.Connect()
	a := s.join(cluster.URL, "2s")
	writing, resting := a.create(), a.create()
	a.run(resting, `echo old > f`, "")
	wait := a.runToGate(writing, `echo stale > f; `+atGate+`x=stale`)
	succeed(t, a.Process.Signal(syscall.SIGSTOP))

	b := s.join(cluster.URL, "2s")
	b.run(writing, `echo new > f; x=new`, "")
	b.run(resting, `echo new > f`, "")

	// These wait in a's sockets, to be the first thing that it sees.
	var sent, answered sync.WaitGroup
	defer answered.Wait()
	for _, call := range [][3]string{{"POST", "/run", servertest.Script("cat f")}, {"GET", "/files/workspace/f"}} {
		sent.Add(1)
		answered.Go(func() {
			wrote := sync.OnceFunc(sent.Done)
			defer wrote()
			ctx := httptrace.WithClientTrace(t.Context(), &httptrace.ClientTrace{WroteRequest: func(httptrace.WroteRequestInfo) { wrote() }})
			got, err := a.client.Do(ctx, call[0], "/v1/shells/"+resting+call[1], call[2])
			if err != nil || got.Status != http.StatusServiceUnavailable && (got.Status != http.StatusOK || !strings.Contains(got.Body, "new")) {
				t.Errorf("%s gave %d %s, %v", call[1], got.Status, got.Body, err)
			}
		})
	}
	sent.Wait()
	s.openGate()
	succeed(t, a.Process.Signal(syscall.SIGCONT))
	if err := wait(); !isUnavailable(err) {
		t.Errorf("the stale run gave %v", err)
	}
	answered.Wait()

	b.Kill()
	a.run(writing, `cat f; echo $x`, "new\nnew\n")
	a.run(resting, `cat f`, "new\n")
}

func TestSIGTERMHandsShellsOver(t *testing.T) {
	t.Parallel()
	s, url := newSite(t), natstest.Start(t)
	// The lease of a is longer than this test waits for anything.
	a, b := s.join(url, "10m", "--drain", "10m"), s.join(url, "2s")
	load, busy := newLoad(t, a), a.create()
	wait := a.runToGate(busy, atGate+`x=finished`)
	load.start(b)
	load.advance(2)

	succeed(t, a.Process.Signal(syscall.SIGTERM))
	_, err := a.Await(`"draining"`)
	succeed(t, err)
	load.advance(3)
	s.openGate()
	succeed(t, wait(), a.Wait())
	b.run(busy, `echo $x`, "finished\n")
	load.advance(2)
	load.stop()
	load.verify(b)
}
