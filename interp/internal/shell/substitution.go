package shell

import (
	"io"
	"strconv"
	"strings"
	"time"

	"mvdan.cc/sh/v3/syntax"

	"github.com/nacre-sh/nacre/internal/abi"
	"github.com/nacre-sh/nacre/interp/internal/shell/option"
)

// The Runner makes $( ) and <( ) with goroutines and the host's pipes. Here the first writes to a
// kernel buffer, which cannot block its only reader, and the second is a process on /dev/fd.

// Output implements [words.Host].
func (sh *shell) Output(commands string) string {
	p := sh.parseCached(commands, sh.line)
	var text string
	var err error
	if sh.nesting >= maxCalls {
		sh.tooDeep("command substitutions", maxCalls)
		return ""
	}
	if file := p.onlyInput(); file != nil {
		text = sh.outputOfFile(file)
	} else if text, err = sh.capture(p); err != nil {
		sh.Warn("cannot make pipe for command substitution: " + err.Error())
		sh.abandon()
	}
	sh.substituted = true
	if strings.IndexByte(text, 0) >= 0 {
		sh.Warn("warning: command substitution: ignored null byte in input")
		return strings.ReplaceAll(text, "\x00", "")
	}
	return text
}

// onlyInput returns the redirection of $(<file), or nil.
func (p *program) onlyInput() *redirect {
	if lines := p.source.Lines; len(lines) == 1 && len(lines[0]) == 1 {
		if stmt := lines[0][0]; stmt.Cmd == nil && len(stmt.Redirs) == 1 && stmt.Redirs[0].Op == syntax.RdrIn {
			if r := compileRedirect(p.source, stmt.Redirs[0]); r.fd == abi.Stdin && r.variable == "" {
				return &r
			}
		}
	}
	return nil
}

func (sh *shell) outputOfFile(file *redirect) (text string) {
	sh.status = sh.inSubshell(nil, func() {
		if sh.status = 1; sh.redirect([]redirect{*file}) {
			text, _ = sh.readAll(abi.Stdin) // a directory gives nothing, as in bash
			sh.status = 0
		}
	})
	return text
}

func (sh *shell) capture(p *program) (string, error) {
	buffer, err := sh.k.Buffer()
	if err != nil {
		return "", err
	}
	var writers []child
	sh.status = sh.inSubshell([]abi.Redirect{{To: abi.Stdout, From: buffer}}, func() {
		sh.inner.writers = &writers
		if !sh.options.Has(option.InheritErrExit) {
			sh.options.Put(option.ErrExit, false)
		}
		if needsOwnProcess(p.source.Text) {
			sh.subshells--
			sh.status = sh.runForked(task{text: p.source.Text, line: sh.line})
		} else {
			sh.evaluate(p, "command substitution: ")
		}
	})
	for i := range writers {
		sh.await(&writers[i])
	}
	var text string
	if _, err = sh.k.SeekTo(buffer, 0, io.SeekStart); err == nil {
		text, err = sh.readAll(buffer)
	}
	sh.k.Close(buffer)
	return text, err
}

// Process implements [words.Host].
func (sh *shell) Process(commands string, reads bool) string {
	r, w, err := sh.k.Pipe()
	if err != nil {
		sh.Warn("cannot make pipe for process substitution: " + err.Error())
		return ""
	}
	theirs, ours := abi.Redirect{To: abi.Stdout, From: w}, r
	if reads {
		theirs, ours = abi.Redirect{To: abi.Stdin, From: r}, w
	}
	sh.nesting++
	pid := sh.fork(task{text: commands, line: sh.line}, theirs)
	sh.nesting--
	if sh.lastJob = pid; reads {
		sh.readers = append(sh.readers, pid)
		sh.noteWriter(child{pid: pid})
	}
	fd := sh.highFD()
	if err := sh.replaceFD(fd, ours); err != nil {
		sh.Warn(err.Error())
	} else {
		sh.saved[len(sh.saved)-1].transient = true
	}
	sh.k.Close(r)
	sh.k.Close(w)
	return "/dev/fd/" + strconv.Itoa(int(fd))
}

// highFD returns a free descriptor, counting down from 63 as bash does.
func (sh *shell) highFD() abi.FD {
	fd := abi.FD(63)
	for fd > abi.Stderr && sh.isOpen(fd) {
		fd--
	}
	for fd == abi.Stderr || sh.isOpen(fd) {
		fd++
	}
	return fd
}

// noteWriter makes the enclosing $( ), if there is one, wait for a child, as it would for the end
// of a pipe.
func (sh *shell) noteWriter(c child) {
	if sh.inner != nil && sh.inner.writers != nil {
		*sh.inner.writers = append(*sh.inner.writers, c)
	}
}

// awaitReaders gives each >( ) a moment to finish before the shell ends, or the caller would lose
// its output. One whose input a job holds open goes on in the background.
func (sh *shell) awaitReaders() {
	if len(sh.readers) == 0 || sh.replaced || sh.invocation == 'i' {
		return
	}
	for fd := range abi.FirstPrivateFD {
		sh.k.Close(fd)
	}
	const patience, tick = time.Second, time.Millisecond
	deadline := time.Now().Add(patience)
	for _, pid := range sh.readers {
		for c := (child{pid: pid}); sh.collect(&c, abi.WaitNoHang) == nil && !c.ended && time.Now().Before(deadline); {
			_ = sh.k.Sleep(tick)
		}
	}
}

func (sh *shell) remember(pid abi.PID, status abi.Status) {
	const maxRemembered = 4096
	if sh.ended == nil || len(sh.ended) == maxRemembered {
		sh.ended = map[abi.PID]abi.Status{}
	}
	sh.ended[pid] = status
}
