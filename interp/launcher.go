package interp

import "github.com/nacre-sh/nacre/internal/kernel"

// launcher decides what runs for each command of one Shell. Every spawn passes through it.
type launcher struct {
	engine *Engine
	pool   *pool
}

func (l launcher) Knows(name string) bool { return l.engine.commands[name] != nil }

func (l launcher) Launch(t kernel.Target) kernel.Program {
	if t.Executable {
		return kernel.Refusal(t.Name + ": refused: the policy allows no host program; use the builtins or a shell script")
	}
	return l.pool.program(l.engine.commands[t.Name])
}
