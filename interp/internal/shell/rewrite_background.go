package shell

import (
	"errors"
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/nacre-sh/nacre/internal/abi"
	"github.com/nacre-sh/nacre/interp/internal/shell/vars"
	"github.com/nacre-sh/nacre/interp/internal/shell/words"
)

// rewriteBackground is "command &". The Runner would use a goroutine, which has no process number
// and cannot be signalled.
func rewriteBackground(here located) action {
	p := &pipeline{located: here}
	p.add(here.stmt, true)
	return func(sh *shell) {
		if !p.begin(sh) {
			return
		}
		input, err := sh.backgroundInput()
		if err != nil {
			sh.Warn("/dev/null: " + err.Error())
			sh.conclude(1)
			return
		}
		sh.newGroups = sh.controlsJobs()
		children := p.start(sh, input, -1)
		sh.newGroups = false
		if sh.flow != running {
			return
		}
		if last := &children[len(children)-1]; last.pid == 0 {
			// $! must name something that can be waited for.
			*last = sh.forkChild(task{text: "builtin exit " + strconv.Itoa(last.status.Code), line: sh.line})
		}
		if !redirectsOutput(p.stages[len(p.stages)-1].stmt) {
			sh.noteWriter(children[len(children)-1])
		}
		sh.addJob(here.text(), children)
		sh.status = 0
	}
}

// backgroundInput returns /dev/null, or NoFD if a redirection around the command gives it input.
func (sh *shell) backgroundInput() (abi.FD, error) {
	if slices.ContainsFunc(sh.saved, func(s savedFD) bool { return s.fd == abi.Stdin }) {
		return abi.NoFD, nil
	}
	return sh.k.Open("/dev/null", abi.OpenRead, 0)
}

func redirectsOutput(stmt *syntax.Stmt) bool {
	return slices.ContainsFunc(stmt.Redirs, func(r *syntax.Redirect) bool {
		return r.Op.String()[0] != '<' && (r.N == nil || r.N.Value == "1")
	})
}

// rewriteCoprocess is "coproc [NAME] command", which the Runner lacks.
func rewriteCoprocess(here located) action {
	cmd := here.stmt.Cmd.(*syntax.CoprocClause)
	name, t := here.source.CoprocessName(cmd), located{here.source, cmd.Stmt}.task()
	return func(sh *shell) {
		sh.line = here.line()
		if err := sh.startCoprocess(name, t); err != nil {
			sh.Warn("coproc: " + err.Error())
			sh.conclude(1)
		} else if sh.expanded() {
			sh.status = 0
		}
	}
}

func (sh *shell) startCoprocess(name string, t task) error {
	if !vars.IsName(name) {
		return errors.New("`" + name + "': not a valid identifier")
	}
	var ends [4]abi.FD // our input, its output, its input, our output
	var err error
	for i := 0; i < len(ends); i += 2 {
		if ends[i], ends[i+1], err = sh.k.Pipe(); err != nil {
			return err
		}
		defer sh.k.Close(ends[i])
		defer sh.k.Close(ends[i+1])
	}
	started := sh.forkChild(t, abi.Redirect{To: abi.Stdout, From: ends[1]}, abi.Redirect{To: abi.Stdin, From: ends[2]})
	sh.addJob("coproc "+name+" "+strings.TrimSpace(t.text), []child{started})
	var numbers []words.Element
	for _, end := range [...]abi.FD{ends[0], ends[3]} {
		mark, fd := len(sh.saved), sh.highFD()
		if err := sh.replaceFD(fd, end); err != nil {
			return err
		}
		sh.keepRedirects(mark)
		numbers = append(numbers, words.Element{Value: strconv.Itoa(int(fd))})
	}
	sh.x.SetElements(name, numbers, false)
	sh.x.Set(words.Ref{Name: name + "_PID"}, strconv.Itoa(int(started.pid)))
	return nil
}
