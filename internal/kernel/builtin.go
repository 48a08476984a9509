package kernel

import "github.com/nacre-sh/nacre/internal/abi"

// maxOpenBuiltins bounds the builtins that a process may have begun and not ended, as eval and
// source nest. The end of a deeper one goes unrecorded.
const maxOpenBuiltins = 256

// BeginBuiltin implements [abi.Kernel].
func (p *Process) BeginBuiltin(args []string) error {
	p.Checkpoint()
	if len(args) == 0 {
		return abi.EINVAL
	}
	refusal, end := p.run.launcher.Admit(p, args)
	if refusal != "" {
		end(Refusal(refusal)(p))
		return abi.EPERM
	}
	if p.builtinDepth++; p.builtinDepth <= maxOpenBuiltins {
		p.openBuiltins = append(p.openBuiltins, end)
	}
	return nil
}

// EndBuiltin implements [abi.Kernel].
func (p *Process) EndBuiltin(status int) {
	if p.builtinDepth == 0 {
		return
	}
	if p.builtinDepth--; p.builtinDepth < maxOpenBuiltins {
		end := p.openBuiltins[p.builtinDepth]
		p.openBuiltins = p.openBuiltins[:p.builtinDepth]
		end(status)
	}
}

// endOpenBuiltins ends those that the process was killed in.
func (p *Process) endOpenBuiltins() {
	for p.builtinDepth > 0 {
		p.EndBuiltin(p.KilledStatus())
	}
}
