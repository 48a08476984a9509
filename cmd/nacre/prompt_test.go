//go:build linux || darwin

package main

import (
	"os"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/creack/pty"
)

const gaveUp = "the test gave up"

func TestPrompt(t *testing.T) {
	t.Chdir(t.TempDir())
	keyboard, terminal, err := pty.Open()
	if err != nil {
		t.Fatal(err)
	}
	defer keyboard.Close()
	code := make(chan int)
	go func() {
		status := run(t.Context(), nil, streams{terminal, terminal, terminal})
		terminal.Close()
		code <- status
	}()

	// Should the prompt hang, this ends the wait below with what is on the screen.
	defer time.AfterFunc(3*time.Minute, func() { _, _ = terminal.WriteString(gaveUp) }).Stop()
	screen := ""
	await := func(want string) {
		t.Helper()
		for buf := make([]byte, 4096); !strings.Contains(screen, want); {
			n, err := keyboard.Read(buf)
			if screen += string(buf[:n]); (err != nil || strings.Contains(screen, gaveUp)) && !strings.Contains(screen, want) {
				t.Fatalf("no %q in %q: %v", want, screen, err)
			}
		}
		_, screen, _ = strings.Cut(screen, want)
	}
	enter := func(keys, want string) {
		t.Helper()
		await("nacre$ ")
		if _, err := keyboard.WriteString(keys); err != nil {
			t.Fatal(err)
		}
		await(want)
	}
	enter("x=4; set -u; alias hi='echo $((x*10))'; exec 3>&1\r", "\n")
	enter("hi >&3\r", "40\r\n")
	enter("echo $((x+2)\x1b[D\x7f3\x05)\r", "7\r\n")
	enter("\x1b[A\r", "7\r\n")
	enter("for i in 1\rdo echo $((i+x))\rdone\r", "5\r\n")
	enter("cat <<E\r$((x*x))\rE\r", "16\r\n")
	enter("exit 9\x03", "\n")
	enter("echo $((x*2)); cat\r", "8\r\n")
	if err := syscall.Kill(os.Getpid(), syscall.SIGINT); err != nil { // as the terminal does for Ctrl+C
		t.Fatal(err)
	}
	enter("echo $((x+5)); until [ -e /tmp/go ]; do sleep 0.01; done; x=0; echo $((x+77))\r", "9\r\n")
	if _, err := keyboard.WriteString("\x02\x02"); err != nil {
		t.Fatal(err)
	}
	await("Background job bg_1 started: echo")
	enter("touch /tmp/go\r", "77\r")
	if _, err := keyboard.WriteString("echo $((x*25))\r"); err != nil { // the job's output may have come after the prompt
		t.Fatal(err)
	}
	await("100\r\n")
	enter("echo $nothing\r", "unbound variable")
	enter("trap 'echo $((x*3))' EXIT; exit 3\r", "12\r\n")
	if got := <-code; got != 3 {
		t.Errorf("exit code %d", got)
	}
}
