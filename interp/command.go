package interp

import (
	"context"
	"fmt"
	"io"
	"strings"

	"github.com/nacre-sh/nacre/internal/abi"
	"github.com/nacre-sh/nacre/internal/kernel"
	"github.com/nacre-sh/nacre/internal/wiring"
	"github.com/nacre-sh/nacre/vfs"
)

// Command is a command of the embedder's own, for [ShellConfig.Commands]: a [CommandFunc], or a
// module from [Engine.CompileWASI]. It works wherever a builtin does, as in pipelines and under xargs.
type Command interface {
	program(l *launcher) kernel.Program
}

// CommandFunc is a command written in Go. It returns the exit code. It runs natively, outside the
// limit on memory, and a panic in it fails only that command, with status 125.
//
// ctx has the values of the one given to Run, and ends when the command is killed. The run then
// goes on without it, and its streams fail.
type CommandFunc func(ctx context.Context, call *Call) int

// Call is what a CommandFunc works with.
type Call struct {
	// Args are the final arguments, with the command's name first.
	Args []string
	// Env holds the exported variables. Changing it has no effect on the script.
	Env map[string]string
	Dir string

	Stdin          io.Reader
	Stdout, Stderr io.Writer
	// Files is the Shell's file system. Relative names start at Dir.
	Files vfs.Files
}

func (f CommandFunc) program(l *launcher) kernel.Program {
	return func(p *kernel.Process) int {
		var streams [3]io.ReadWriter
		handles := p.Handles()
		for fd := range streams {
			if streams[fd] = (closedStream{}); fd < len(handles) && handles[fd] != nil {
				streams[fd] = handles[fd]
			}
		}
		call := &Call{
			Args: p.Start().Args, Env: envMap(p.Start().Env), Dir: p.Getwd(), Files: wiring.NewFiles(l.shell.tree, p.Getwd()),
			Stdin: streams[abi.Stdin], Stdout: streams[abi.Stdout], Stderr: streams[abi.Stderr],
		}
		code, err := callEmbedder(l.ctx, p, func(ctx context.Context) int { return f(ctx, call) })
		if err != nil {
			fmt.Fprintf(streams[abi.Stderr], "%s: %v\n", p.Start().Program, err)
			return abi.ExitLimit
		}
		return code
	}
}

// callEmbedder runs the embedder's code on a goroutine of its own, so that it can hold up neither a
// kill nor, by a panic, the process.
func callEmbedder[T any](ctx context.Context, p *kernel.Process, call func(context.Context) T) (value T, err error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	done := make(chan struct{})
	go func() {
		defer close(done)
		returned := false
		defer func() {
			if fault := recover(); !returned {
				err = fmt.Errorf("panic: %v", fault)
			}
		}()
		value = call(ctx)
		returned = true
	}()
	p.Await(done)
	return value, err
}

type closedStream struct{}

func (closedStream) Read([]byte) (int, error)  { return 0, abi.EBADF }
func (closedStream) Write([]byte) (int, error) { return 0, abi.EBADF }

// CompileWASI makes a Command of a WebAssembly module that uses WASI preview 1 and starts at _start.
// Like a builtin, it runs over the Shell's files and under its limits, so it need not be trusted.
// A trap in it fails only that command, with status 134. It serves any Shell of this Engine.
func (e *Engine) CompileWASI(ctx context.Context, module []byte) (Command, error) {
	program, err := e.backend.compileWASI(ctx, module)
	if err != nil {
		return nil, fmt.Errorf("cannot use the module: %w", err)
	}
	return moduleCommand(program), nil
}

type moduleCommand kernel.Program

func (m moduleCommand) program(*launcher) kernel.Program { return kernel.Program(m) }

func checkCommands(commands map[string]Command) error {
	for name, command := range commands {
		f, isFunc := command.(CommandFunc)
		switch {
		case name == "" || name == "." || name == ".." || strings.ContainsAny(name, "/\x00"):
			return fmt.Errorf("command name %q: use one that a file could have, without a slash", name)
		case command == nil || isFunc && f == nil:
			return fmt.Errorf("command %s is nil: give a CommandFunc, or the result of CompileWASI", name)
		}
	}
	return nil
}
