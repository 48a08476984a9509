// Package servertest starts nacred as a process on loopback, and calls it, for tests and benchmarks.
package servertest

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"time"
)

// wait bounds whatever should take a moment, on a machine that may be very busy.
const wait = 2 * time.Minute

// Binary is a way to start nacred.
type Binary struct {
	Path string
	// Env adds to this process's environment.
	Env []string
}

// Build compiles nacred into a directory.
func Build(dir string) (Binary, error) {
	b := Binary{Path: filepath.Join(dir, "nacred")}
	if out, err := exec.Command("go", "build", "-o", b.Path, "github.com/nacre-sh/nacre/cmd/nacred").CombinedOutput(); err != nil {
		return b, fmt.Errorf("go build: %w: %s", err, out)
	}
	return b, nil
}

// Self spares the tests of cmd/nacred a build. Called first in TestMain, it returns the test binary,
// which when started through the Binary runs main instead.
func Self(main func()) Binary {
	const marker = "NACRED_TEST_MAIN"
	if os.Getenv(marker) != "" {
		main()
		os.Exit(0)
	}
	path, _ := os.Executable() // or else Start fails
	return Binary{Path: path, Env: []string{marker + "=1"}}
}

// Command returns nacred with these arguments, not yet started.
func (b Binary) Command(args ...string) *exec.Cmd {
	cmd := exec.Command(b.Path, args...)
	cmd.Env = append(os.Environ(), b.Env...)
	return cmd
}

// Token runs "nacred token", with any further flags.
func (b Binary) Token(data, tenant string, flags ...string) (string, error) {
	out, err := b.Command(append([]string{"token", "--data", data, tenant}, flags...)...).CombinedOutput()
	if err != nil {
		return "", fmt.Errorf("nacred token: %w: %s", err, out)
	}
	return strings.TrimSuffix(string(out), "\n"), nil
}

// Node is a running nacred, which must be stopped or killed.
type Node struct {
	// URL is the API's, and Metrics that of the operator's address.
	URL, Metrics string
	Process      *os.Process

	logFile string
	exited  chan struct{}
	err     error
}

// Start starts a node on free ports, and returns once it serves. Its log goes to a file in data.
func (b Binary) Start(data string, flags ...string) (*Node, error) {
	if err := os.MkdirAll(data, 0o700); err != nil {
		return nil, err
	}
	log, err := os.CreateTemp(data, "*.log")
	if err != nil {
		return nil, err
	}
	defer log.Close()
	cmd := b.Command(append([]string{"--data", data, "--listen", "127.0.0.1:0", "--metrics", "127.0.0.1:0"}, flags...)...)
	cmd.Stderr = log
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	n := &Node{Process: cmd.Process, logFile: log.Name(), exited: make(chan struct{})}
	go func() { n.err = cmd.Wait(); close(n.exited) }()
	line, err := n.Await(`"msg":"listening"`)
	var where struct{ URL, Metrics string }
	if err == nil {
		err = json.Unmarshal([]byte(line), &where)
	}
	if err != nil {
		n.Kill()
		return nil, err
	}
	n.URL, n.Metrics = where.URL, "http://"+where.Metrics
	return n, nil
}

// Log returns the log so far, which may lag by a moment.
func (n *Node) Log() string {
	text, _ := os.ReadFile(n.logFile) // then it is empty
	return string(text[:bytes.LastIndexByte(text, '\n')+1])
}

// Await returns the first line of the log that holds text, once there is one.
func (n *Node) Await(text string) (string, error) {
	for ended, giveUp := false, time.After(wait); ; {
		log := n.Log()
		for line := range strings.Lines(log) {
			if strings.Contains(line, text) {
				return line, nil
			}
		}
		if ended {
			return "", fmt.Errorf("nacred did not log %s; its log ends:\n%s", text, log[max(0, len(log)-2000):])
		}
		select {
		case <-time.After(10 * time.Millisecond):
		case <-n.exited:
			ended = true
		case <-giveUp:
			ended = true
		}
	}
}

// Stop sends SIGTERM, and returns an error unless the node then exits with status 0.
func (n *Node) Stop() error {
	_ = n.Process.Signal(syscall.SIGTERM) // it may have exited
	return n.Wait()
}

// Wait waits for the node to exit, and kills it if it does not.
func (n *Node) Wait() error {
	select {
	case <-n.exited:
	case <-time.After(wait):
		n.Kill()
	}
	return n.err
}

// Kill is kill -9. It may be called at any time, and again.
func (n *Node) Kill() {
	_ = n.Process.Kill() // it may have exited
	<-n.exited
}
