package main

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// asNacre, in the environment, makes the test binary act as nacre.
const asNacre = "NACRE_TEST_MAIN"

func TestMain(m *testing.M) {
	if os.Getenv(asNacre) != "" {
		main()
	}
	m.Run()
}

func TestTypeScriptClient(t *testing.T) {
	const dir = "testdata/client"
	if _, err := os.Stat(dir + "/node_modules"); err != nil {
		t.Skip("run 'npm install --no-package-lock' in " + dir)
	}
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	node := exec.CommandContext(t.Context(), "node", "client.js", self, "mcp")
	node.Dir, node.Env = dir, append(os.Environ(), asNacre+"=1")
	if output, err := node.CombinedOutput(); err != nil {
		t.Errorf("%v\n%s", err, output)
	}
}

// mcpClient talks to "nacre mcp" in this process.
type mcpClient struct {
	t        *testing.T
	requests io.WriteCloser
	replies  *bufio.Reader
	code     chan int
	audit    string
	sent     int
}

func connectMCP(t *testing.T, flags ...string) *mcpClient {
	in, requests := io.Pipe()
	replies, out := io.Pipe()
	c := &mcpClient{t: t, requests: requests, replies: bufio.NewReader(replies), code: make(chan int), audit: filepath.Join(t.TempDir(), "audit")}
	go func() {
		status := run(t.Context(), append([]string{"mcp", "--audit", c.audit}, flags...), streams{in, out, os.Stderr})
		out.Close()
		c.code <- status
	}()
	c.exchange("initialize", `{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"test","version":"1"}}`, "serverInfo")
	return c
}

// exchange sends a request, and reads up to a line that holds want.
func (c *mcpClient) exchange(method, params, want string) {
	c.t.Helper()
	c.sent++
	fmt.Fprintf(c.requests, `{"jsonrpc":"2.0","id":%d,"method":%q,"params":%s}`+"\n", c.sent, method, params)
	for {
		line, err := c.replies.ReadString('\n')
		if strings.Contains(line, want) {
			return
		}
		if err != nil || strings.Contains(line, `"id":`) {
			c.t.Fatalf("no %q in %q: %v", want, line, err)
		}
	}
}

// leave closes the connection, after which the audit log must match a regular expression.
func (c *mcpClient) leave(want string) {
	c.t.Helper()
	c.requests.Close()
	_, _ = io.Copy(io.Discard, c.replies)
	status := <-c.code
	log, err := os.ReadFile(c.audit)
	if status != 0 || err != nil || !matches("(?s).*"+want+".*", string(log)) {
		c.t.Errorf("code %d, %v, audit:\n%s", status, err, log[max(0, len(log)-1000):])
	}
}

func TestEverythingEndsWhenTheClientGoes(t *testing.T) {
	c := connectMCP(t)
	c.exchange("tools/call", `{"name":"bash","arguments":{"command":"sleep 3001","background":true}}`, "bg_1")
	c.exchange("tools/call", `{"name":"bash","_meta":{"progressToken":1},"arguments":{"timeout":3000,`+
		`"command":"sleep 3002 & until [ $(pgrep -cx sleep) = 2 ]; do :; done; echo both; wait"}}`, "both")
	c.leave(`"300[12]"[^\n]*137.*"300[12]"[^\n]*137`)
}

func TestHostProgramsEndWhenTheClientGoes(t *testing.T) {
	if _, err := os.Stat("/bin/sh"); err != nil {
		t.Skip(err)
	}
	c := connectMCP(t, "--root", t.TempDir(), "--profile", "write", "--allow", "/bin/sh")
	c.exchange("tools/call", `{"name":"bash","_meta":{"progressToken":1},"arguments":{"command":"sh -c 'echo begun; exec sleep 3003'"}}`, "begun")
	c.leave(`sleep 3003[^\n]*"host"[^\n]*(137|143)`)
}

func TestHundredJobsRunBesideACall(t *testing.T) {
	c := connectMCP(t, "--dialect", "gjc", "--async")
	const job = `{"name":"bash","arguments":{"command":"sleep 3004","async":true}}`
	for range 100 {
		c.exchange("tools/call", job, "started")
	}
	c.exchange("tools/call", job, "100 background jobs are running")
	c.exchange("tools/call", `{"name":"bash","arguments":{"command":"until [ $(pgrep -cx sleep) = 100 ]; do :; done; echo all | cat"}}`, `"all\n"`)
	c.leave(`"3004"[^\n]*137`)
}

func TestPatchFileFollowsTheOverlay(t *testing.T) {
	patch := filepath.Join(t.TempDir(), "edit.patch")
	holds := func(line string) bool {
		text, _ := os.ReadFile(patch)
		return strings.Contains(string(text), line)
	}
	flags := []string{"--root", t.TempDir(), "--profile", "overlay", "--patch", patch}
	c := connectMCP(t, flags...)
	c.exchange("tools/call", `{"name":"bash","arguments":{"command":"echo first > a"}}`, "exit code 0")
	for !holds("+first\n") {
		time.Sleep(time.Millisecond)
	}
	c.exchange("tools/call", `{"name":"bash","_meta":{"progressToken":1},"arguments":{"command":"echo last > b; echo begun; sleep 3005"}}`, "begun")
	c.leave("3005")
	if !holds("+first\n") || !holds("+last\n") {
		t.Error("the patch lacks a change")
	}

	for want, flags := range map[string][]string{
		"apply and remove it":    flags,
		"add --profile overlay":  {"--patch", patch},
		"cannot write the patch": {"--profile", "overlay", "--patch", patch + ".d/p"},
	} {
		var stderr strings.Builder
		code := run(t.Context(), append([]string{"mcp"}, flags...), streams{strings.NewReader(""), io.Discard, &stderr})
		if code != exitFailed || !strings.Contains(stderr.String(), want) || !holds("+last\n") {
			t.Errorf("%q: code %d, %s", flags, code, &stderr)
		}
	}
}
