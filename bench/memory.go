package main

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime/debug"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/nacre-sh/nacre/bench/internal/page"
	"github.com/nacre-sh/nacre/interp"
)

// idleTime is a little more than an Engine takes to reset the instances of a Shell that is left alone.
const idleTime = 21 * time.Second

// measureMemory finds what one more Shell adds to the process's memory, in each state that it can be in.
func measureMemory(ctx context.Context, b *bench) error {
	if heldMemory() == 0 {
		fmt.Fprintln(os.Stderr, "bench: memory is left out: it needs Linux's /proc")
		return nil
	}
	const script = "grep -n ParseIP ip.go | head -20"
	call := func(shell *interp.Shell) error {
		_, _, err := inShell(ctx, shell, script)()
		return err
	}
	var running sync.WaitGroup
	defer running.Wait()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	// block leaves the Shell in a pipeline that has passed on one line, and waits for the next.
	block := func(shell *interp.Shell) error {
		stdin, feed := io.Pipe()
		lines, stdout := io.Pipe()
		context.AfterFunc(ctx, func() { feed.Close() })
		running.Go(func() { _, _ = io.WriteString(feed, "line\n") })
		running.Go(func() {
			_, err := shell.Run(ctx, interp.Request{Script: "cat | cat", Stdin: stdin, Stdout: stdout})
			stdout.CloseWithError(err)
		})
		_, err := bufio.NewReader(lines).ReadString('\n')
		return err
	}

	t := page.Table{{"a Shell that is", "Shells", "memory of each"}}
	for _, state := range []struct {
		name  string
		count int
		enter func(*interp.Shell) error
		wait  time.Duration
	}{
		{"idle, 20 s after a call", 1000, call, idleTime},
		{"warm, just after a call", 32, call, 0},
		{"active, in a pipeline of two", 64, block, 0},
	} {
		before := heldMemory()
		for range state.count {
			shell, err := b.engine.NewShell(ctx, shellOver(b.tree, filepath.Join(b.tree, callsDir)))
			if err != nil {
				return err
			}
			defer func() { cancel(); shell.Close() }()
			if err := state.enter(shell); err != nil {
				return err
			}
		}
		time.Sleep(state.wait)
		t.Add(state.name, strconv.Itoa(state.count), formatBytes((heldMemory()-before)/int64(state.count)))
	}
	b.addSection("memory", t)
	return nil
}

// heldMemory returns this process's private memory and page tables, without its garbage.
func heldMemory() int64 {
	debug.FreeOSMemory()
	debug.FreeOSMemory() // a sync.Pool lets go only at the second collection
	return procBytes("/proc/self/status", "RssAnon") + procBytes("/proc/self/status", "VmPTE")
}

// procBytes returns a size from a file in /proc, or 0 if there is none.
func procBytes(file, field string) int64 {
	text, _ := os.ReadFile(file)
	match := regexp.MustCompile(field + `:\s*(\d+) kB`).FindSubmatch(text)
	if match == nil {
		return 0
	}
	kib, _ := strconv.ParseInt(string(match[1]), 10, 64)
	return kib << 10
}

// peakOfNacre runs the workloads in a process that does nothing else, and returns the most memory that it held.
func peakOfNacre(root, dir string, workloads []workload) (int64, error) {
	w, err := nacreWorker(root, dir)
	if err != nil {
		return 0, err
	}
	defer w.stop()
	for _, load := range workloads {
		for start := time.Now(); time.Since(start) < 10*usualTurn; {
			if _, _, err := w.contender(load.Script)(); err != nil {
				return 0, err
			}
		}
	}
	w.notePeak()
	return w.peak, nil
}

// peakOfBash returns the most memory that any one process held, or 0 without GNU time.
// Asking the system directly would not do: a child's peak starts at its parent's.
func peakOfBash(dir string, workloads []workload) (peak int64) {
	for _, w := range workloads {
		var stderr strings.Builder
		cmd := exec.Command("time", "-f", "%M", "bash", "-c", w.Script)
		cmd.Dir, cmd.Env, cmd.Stderr = dir, hostEnv, &stderr
		if cmd.Run() != nil {
			return 0
		}
		kib, _ := strconv.ParseInt(strings.TrimSpace(stderr.String()), 10, 64)
		peak = max(peak, kib<<10)
	}
	return peak
}
