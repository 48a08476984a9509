package main

import (
	"bytes"
	"context"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"time"
)

// budget is the memory that nacred is to stay within.
const budget = 2 << 30

// budgetFlag tells nacred so.
var budgetFlag = "--memory=" + strconv.Itoa(budget>>20) + "MiB"

// server is a process that this program has started. Its figures come from Linux's /proc.
type server struct {
	name string
	pid  int
	stop func()
	// operator calls the address of nacred's metrics.
	operator client
}

// startNacred starts a node with an empty store, and returns a client for each tenant. Every shell
// has the input as its workspace, under an overlay of its own. policy is in YAML.
func (b *bench) startNacred(ctx context.Context, tenants int, policy string, flags ...string) (*server, []client, error) {
	data, err := os.MkdirTemp(b.dir, "data")
	if err != nil {
		return nil, nil, err
	}
	file := "version: 1\ndefaults:\n  policy: " + policy + "\ntenants:\n"
	for i := range tenants {
		file += fmt.Sprintf("  t%d:\n    mounts:\n      - path: /workspace\n        host_dir: %q\n", i, filepath.Join(b.dir, inputDir))
	}
	if err := os.WriteFile(filepath.Join(data, "tenants.yaml"), []byte(file), 0o600); err != nil {
		return nil, nil, err
	}
	clients := make([]client, tenants)
	for i := range clients {
		if clients[i].token, err = b.nacred.Token(data, "t"+strconv.Itoa(i)); err != nil {
			return nil, nil, err
		}
	}
	node, err := b.nacred.Start(data, flags...)
	if err != nil {
		return nil, nil, err
	}
	for i := range clients {
		clients[i].url = node.URL
	}
	// Every module loads, and on a first run compiles, before anything is timed.
	load := newTrial(runRequest{Script: "git --version > /dev/null && jq -n 1 | gzip | gunzip | awk 1 | cat"}, "1\n")
	if err := clients[0].inNewShell(ctx, func(s shell) error { return clients[0].try(ctx, s, load, new(bytes.Buffer)) }); err != nil {
		node.Kill()
		return nil, nil, err
	}
	return &server{"nacred", node.Process.Pid, node.Kill, client{url: node.Metrics}}, clients, nil
}

// proc returns one of the process's files. It is empty if that has died, which its clients report.
func (s *server) proc(name string) string {
	text, _ := os.ReadFile(fmt.Sprintf("/proc/%d/%s", s.pid, name))
	return string(text)
}

// numberAfter returns the number on the line of text that begins with name.
func numberAfter(text, name string) (float64, error) {
	for line := range strings.Lines(text) {
		if fields := strings.Fields(line); len(fields) > 1 && fields[0] == name {
			return strconv.ParseFloat(fields[1], 64)
		}
	}
	return 0, fmt.Errorf("nacred reports no %s", name)
}

func (s *server) bytesIn(file, name string) int64 {
	kib, _ := numberAfter(s.proc(file), name)
	return int64(kib) << 10
}

// memory and peak are the resident set, which counts a page of a module's image once for each
// instance that has touched it. shared counts such a page once.
func (s *server) memory() int64 { return s.bytesIn("status", "VmRSS:") }
func (s *server) peak() int64   { return s.bytesIn("status", "VmHWM:") }
func (s *server) shared() int64 { return s.bytesIn("smaps_rollup", "Pss:") }

// watchOwnMemory samples the anonymous memory, which leaves out the pages of files, until stop gives its peak.
func (s *server) watchOwnMemory() (stop func() int64) {
	done, result := make(chan struct{}), make(chan int64)
	go func() {
		var peak int64
		for ticks := time.Tick(20 * time.Millisecond); ; {
			select {
			case <-ticks:
				peak = max(peak, s.bytesIn("status", "RssAnon:"))
			case <-done:
				result <- peak
				return
			}
		}
	}()
	return sync.OnceValue(func() int64 { close(done); return <-result })
}

// processorTime is what the process and the children that it has waited for have used.
func (s *server) processorTime() (used time.Duration) {
	const tick, first, count = 10 * time.Millisecond, 11, 4 // utime to cstime, in the fields after the name
	stat := s.proc("stat")
	if fields := strings.Fields(stat[strings.LastIndexByte(stat, ')')+1:]); len(fields) >= first+count {
		for _, field := range fields[first:][:count] {
			ticks, _ := strconv.Atoi(field)
			used += time.Duration(ticks) * tick
		}
	}
	return used
}

func (s *server) metrics(ctx context.Context) (string, error) {
	text, err := s.operator.call(ctx, http.MethodGet, "/metrics", nil)
	return string(text), err
}
