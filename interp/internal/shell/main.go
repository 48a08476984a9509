package shell

import (
	"runtime"

	"github.com/nacre-sh/nacre/internal/abi"
)

// instance is what outlasts a process.
type instance struct {
	runners  []*runner // by depth
	compiled map[textKey]*program
	// kept is the shell of the last run, and saved its encoding. While the next run brings the
	// same bytes, nothing needs decoding.
	kept  *shell
	saved []byte
}

// New returns the entry point of one instance.
func New() abi.Main { return new(instance).main }

func (in *instance) main(k abi.Kernel, start *abi.Start) (status int) {
	defer func() {
		switch fault := recover().(type) {
		case nil:
		case runtime.Error:
			status = in.crashed(k, fault.Error())
		case string:
			status = in.crashed(k, fault)
		default:
			panic(fault) // the kernel is ending the process
		}
		in.runners = in.runners[:min(len(in.runners), keptRunners)]
	}()
	if start.Program == abi.OutlineProgram {
		return serveOutline(k, string(start.Payload))
	}
	switch start.Kind {
	case abi.StartRun:
		return in.serveRun(k, start)
	case abi.StartFork:
		return in.serveFork(k, start)
	}
	return in.serveCommand(k, start)
}

func (in *instance) crashed(k abi.Kernel, reason string) int {
	*in = instance{}
	return refuse(k, "the shell failed on this script ("+reason+"); write it another way")
}

// refuse reports that the shell itself cannot go on.
func refuse(k abi.Kernel, message string) int {
	k.ReportUnsupported(message)
	_, _ = k.Write(abi.Stderr, []byte("nacre: "+message+"\n"))
	return abi.ExitLimit
}
