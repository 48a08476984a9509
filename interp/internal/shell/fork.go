package shell

import (
	"strings"

	"github.com/nacre-sh/nacre/internal/abi"
	"github.com/nacre-sh/nacre/internal/wire"
)

// task is what a further shell process is to run.
type task struct {
	text string
	line int
	// background says that the text is a statement's, and its & has been taken off.
	background bool
}

// fork starts another shell process, with a copy of the state. It returns 0 after a failure.
func (sh *shell) fork(t task, files ...abi.Redirect) abi.PID {
	e := wire.Encoder{Buf: make([]byte, 0, 1024)}
	sh.encode(&e)
	e.String(t.text)
	e.Int(int64(t.line))
	e.Bool(t.background)
	if strings.Contains(sh.script, "BASH_EXECUTION_STRING") {
		e.String(sh.script)
	} else {
		e.String("") // it may be long, and is not wanted
	}
	pid, err := sh.k.Spawn(&abi.Command{Args: []string{sh.name}, Fork: true, Payload: e.Buf, Files: files, NewGroup: sh.newGroups})
	if err != nil {
		sh.Warn("fork: " + err.Error())
		return 0
	}
	return pid
}

func (in *instance) serveFork(k abi.Kernel, start *abi.Start) int {
	d := wire.NewDecoder(start.Payload)
	sh := in.decodeShell(d)
	t := task{text: d.String(), line: int(d.Int()), background: d.Bool()}
	scriptText := d.String()
	if err := d.Finish(); err != nil {
		return refuse(k, "the state of a subshell cannot be read: "+err.Error())
	}
	sh.attach(k, start)
	sh.script = scriptText
	sh.becomeSubshell()
	if t.background {
		sh.tested = 0
	}
	sh.runProgram(sh.parse(t.text, t.line), true)
	return sh.finish()
}
