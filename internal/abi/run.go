package abi

import "github.com/nacre-sh/nacre/internal/wire"

// Run is the payload of a run's first process.
//
// That process starts in the Shell's first directory, with the Shell's first environment in
// Start.Env and $0 and the positional parameters in Start.Args. State, once there is one, replaces
// that directory and environment.
type Run struct {
	Script string
	// State is what the last run gave to SaveState. It is empty in a new Shell.
	State []byte
	// Dir and Env (NAME=value) hold for this run alone, and leave no mark on the saved state.
	Dir string
	Env []string
	// File says that $0 is the file that Script came from, for BASH_SOURCE and messages.
	File bool
	// Interactive marks a line typed at a prompt: options and traps are saved with the state,
	// aliases are expanded, and the EXIT trap waits for "exit". The kernel keeps the descriptors.
	Interactive bool
}

// Exited is added to the exit code of an interactive run that has ended its shell, as "exit" does.
const Exited = 1 << 8

// Encode returns r as a payload.
func (r *Run) Encode() []byte {
	e := wire.Encoder{Buf: make([]byte, 0, len(r.Script)+len(r.State)+64)}
	e.String(r.Script)
	e.Bytes(r.State)
	e.String(r.Dir)
	e.Strings(r.Env)
	e.Bool(r.File)
	e.Bool(r.Interactive)
	return e.Buf
}

// DecodeRun reverses Encode. State points into payload.
func DecodeRun(payload []byte) (Run, error) {
	d := wire.NewDecoder(payload)
	r := Run{
		Script: d.String(), State: d.Bytes(), Dir: d.String(), Env: d.Strings(),
		File: d.Bool(), Interactive: d.Bool(),
	}
	return r, d.Finish()
}
