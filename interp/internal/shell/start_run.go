package shell

import (
	"bytes"
	"strings"

	"github.com/nacre-sh/nacre/internal/abi"
	"github.com/nacre-sh/nacre/internal/wire"
	"github.com/nacre-sh/nacre/interp/internal/shell/option"
	"github.com/nacre-sh/nacre/interp/internal/shell/vars"
)

// serveRun is the first process of a run.
func (in *instance) serveRun(k abi.Kernel, start *abi.Start) int {
	run, err := abi.DecodeRun(start.Payload)
	var sh *shell
	if err == nil {
		sh, err = in.resume(k, start, run.State)
	}
	if err != nil {
		return refuse(k, "the shell's saved state cannot be read: "+err.Error())
	}
	before := sh.options
	sh.beginRun(start, &run)
	undo, ok := sh.override(&run)
	if ok {
		if sh.invocation == 'c' {
			sh.script = run.Script
		}
		if len(run.State) == 0 && !run.Interactive {
			sh.readStartFiles(invocation{})
		}
		sh.runScript(run.Script, 1, false)
	}
	status := sh.status
	if !run.Interactive || sh.flow == exiting {
		if status = sh.finish(); run.Interactive {
			status |= abi.Exited
		}
	}
	undo()
	sh.endRun(run.Interactive)
	if sh.changed || sh.vars.Changed || sh.options != before {
		e := wire.Encoder{Buf: in.saved[:0]}
		sh.encode(&e)
		in.saved, sh.changed, sh.vars.Changed = e.Buf, false, false
		if err := k.SaveState(in.saved); err != nil {
			return refuse(k, "the shell's state cannot be saved: "+err.Error())
		}
	}
	in.kept = sh
	return status
}

// resume returns the shell that state describes, in its directory.
func (in *instance) resume(k abi.Kernel, start *abi.Start, state []byte) (*shell, error) {
	sh := in.kept
	in.kept = nil
	switch {
	case len(state) == 0:
		return in.newShell(k, start), nil
	case sh == nil || !bytes.Equal(state, in.saved):
		d := wire.NewDecoder(state)
		if sh = in.decodeShell(d); d.Finish() != nil {
			return nil, wire.ErrMalformed
		}
		in.saved = append(in.saved[:0], state...)
	}
	sh.attach(k, start)
	if sh.umask != defaultUmask {
		k.Umask(sh.umask)
	}
	if sh.dir != k.Getwd() && k.Chdir(sh.dir) != nil {
		sh.write(abi.Stderr, "nacre: "+sh.dir+" is gone; the working directory is now "+k.Getwd()+"\n")
		sh.setDir(k.Getwd())
	}
	sh.catchTrappedSignals()
	return sh, nil
}

func (sh *shell) beginRun(start *abi.Start, run *abi.Run) {
	sh.name, sh.invocation = "bash", 'c'
	if len(start.Args) > 0 {
		sh.name = start.Args[0]
	}
	if len(start.Args) > 1 {
		sh.params = start.Args[1:]
	}
	switch {
	case run.Interactive:
		sh.invocation, sh.changed = 'i', true
		sh.options.Put(option.ExpandAliases, true)
	case run.File:
		sh.enterScript(sh.name)
	}
}

// override applies the directory and variables that hold for one run, and returns their undoing.
func (sh *shell) override(run *abi.Run) (undo func(), ok bool) {
	if run.Dir == "" && len(run.Env) == 0 {
		return func() {}, true
	}
	before := map[string]*vars.Var{}
	remember := func(name string) {
		if _, known := before[name]; !known {
			before[name] = sh.copyVariable(name)
		}
	}
	for _, entry := range run.Env {
		name, value, _ := strings.Cut(entry, "=")
		remember(name)
		sh.importVariable(name, value)
	}
	dir, hasDir := sh.dir, run.Dir != ""
	var err error
	if hasDir {
		remember("PWD")
		remember("OLDPWD")
		if err = sh.changeDir(run.Dir, false); err != nil {
			sh.write(abi.Stderr, sh.name+": cd: "+run.Dir+": "+err.Error()+"\n")
			sh.status = 1
		}
	}
	return func() {
		for name, v := range before {
			if sh.vars.Unset(name); v != nil {
				sh.vars.Restore(name, v)
			}
		}
		if hasDir {
			sh.dir = dir
		}
	}, err == nil
}

func (sh *shell) copyVariable(name string) *vars.Var {
	v := sh.vars.Get(name)
	if v == nil {
		return nil
	}
	copied := new(vars.Var)
	copied.CopyFrom(v)
	return copied
}

// endRun drops what does not last, so that one run's set -e or trap cannot spoil the next.
func (sh *shell) endRun(interactive bool) {
	if interactive {
		sh.session = session{status: sh.status, params: sh.params, traps: sh.traps}
		return
	}
	sh.session = session{}
	sh.resetFlags(option.Defaults())
}
