package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"golang.org/x/term"
	"mvdan.cc/sh/v3/syntax"

	"github.com/nacre-sh/nacre/interp"
)

// errInterrupted is Ctrl+C at the prompt, which drops what has been typed.
var errInterrupted = errors.New("interrupted")

// prompt reads commands from a terminal, with line editing and history, and runs them.
type prompt struct {
	shell    *interp.Shell
	std      streams
	fd       int
	keyboard *keyboard
	editor   *term.Terminal
	// interrupted says that the line that the editor is returning was ended by Ctrl+C.
	interrupted bool

	jobs  []foldedJob // those not yet reported
	folds int
}

func runPrompt(ctx context.Context, shell *interp.Shell, terminal *os.File, std streams) error {
	p := &prompt{shell: shell, std: std, fd: int(terminal.Fd()), keyboard: newKeyboard(terminal)}
	p.editor = term.NewTerminal(p, "")
	for {
		p.reportJobs()
		script, err := p.readCommand()
		switch {
		case err == io.EOF:
			script = "exit"
			fmt.Fprintln(std.err, script)
		case err == errInterrupted || err == nil && strings.TrimSpace(script) == "":
			continue
		case err != nil:
			return err
		}
		result, runErr := p.run(ctx, script)
		if result.Stopped == interp.StopCancelled {
			fmt.Fprintln(std.err)
		} else if runErr != nil {
			return runErr
		}
		if result.Exited || err == io.EOF {
			return exitCode(result.ExitCode)
		}
	}
}

// readCommand reads lines until they make a whole command.
func (p *prompt) readCommand() (script string, err error) {
	mode, err := term.MakeRaw(p.fd)
	if err != nil {
		return "", err
	}
	defer func() { _ = term.Restore(p.fd, mode) }() // fails only if the terminal is gone
	if width, height, err := term.GetSize(p.fd); err == nil && width > 0 {
		_ = p.editor.SetSize(width, height) // an error in drawing comes again below
	}
	for p.editor.SetPrompt("nacre$ "); ; p.editor.SetPrompt("> ") {
		line, err := p.editor.ReadLine()
		if p.interrupted {
			p.interrupted = false
			return "", errInterrupted
		}
		if err != nil && err != term.ErrPasteIndicator {
			return "", err
		}
		if script += line + "\n"; !isUnfinished(script) {
			return script, nil
		}
	}
}

func isUnfinished(script string) bool {
	line := strings.TrimSuffix(script, "\n")
	if backslashes := len(line) - len(strings.TrimRight(line, `\`)); backslashes%2 == 1 {
		return true
	}
	file, err := syntax.NewParser().Parse(strings.NewReader(strings.ToValidUTF8(script, "?")), "")
	if err != nil {
		return syntax.IsIncomplete(err)
	}
	for node := range syntax.Preorder(file) {
		if r, ok := node.(*syntax.Redirect); ok && (r.Op == syntax.Hdoc || r.Op == syntax.DashHdoc) && !r.ClosePos.IsValid() {
			return true
		}
	}
	return false
}

// Read gives the editor one key at a time, so that what is typed ahead stays for the command.
// The editor takes Ctrl+C for the end of input, so it gets the keys that clear and enter a line.
func (p *prompt) Read(b []byte) (int, error) {
	n, err := p.keyboard.until(nil).Read(b[:1])
	if n == 1 && b[0] == '\x03' {
		p.interrupted = true
		return copy(b, "\x05\x15\r"), nil
	}
	return n, err
}

func (p *prompt) Write(b []byte) (int, error) { return p.std.err.Write(b) }
