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

func TestEverythingEndsWhenTheClientGoes(t *testing.T) {
	audit := filepath.Join(t.TempDir(), "audit")
	in, requests := io.Pipe()
	replies, out := io.Pipe()
	code := make(chan int)
	go func() {
		status := run(t.Context(), []string{"mcp", "--audit", audit}, streams{in, out, os.Stderr})
		out.Close()
		code <- status
	}()
	lines := bufio.NewScanner(replies)
	exchange := func(id int, method, params, want string) {
		t.Helper()
		fmt.Fprintf(requests, `{"jsonrpc":"2.0","id":%d,"method":%q,"params":%s}`+"\n", id, method, params)
		for !strings.Contains(lines.Text(), want) {
			if !lines.Scan() {
				t.Fatalf("no %q", want)
			}
		}
	}
	exchange(1, "initialize", `{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"test","version":"1"}}`, "serverInfo")
	exchange(2, "tools/call", `{"name":"bash","arguments":{"command":"sleep 3001","background":true}}`, "bg_1")
	exchange(3, "tools/call", `{"name":"bash","_meta":{"progressToken":1},"arguments":{"timeout":3000,`+
		`"command":"sleep 3002 & until [ $(pgrep -cx sleep) = 2 ]; do :; done; echo both; wait"}}`, "both")
	requests.Close()
	_, _ = io.Copy(io.Discard, replies)
	status := <-code
	log, err := os.ReadFile(audit)
	if status != 0 || err != nil || !matches(`(?s).*"300[12]"[^\n]*137.*"300[12]"[^\n]*137.*`, string(log)) {
		t.Errorf("code %d, %v, audit:\n%s", status, err, log[max(0, len(log)-1000):])
	}
}
