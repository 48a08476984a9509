package abi

import "time"

// PID is a process number, unique within a Shell.
type PID int32

const (
	// ShellPID is the number of the first process of every run, so that a run can wait for the
	// jobs of an earlier one.
	ShellPID PID = 2
	// AnyChild makes Wait take whichever child ends first.
	AnyChild PID = -1
)

// Exit codes with a fixed meaning.
const (
	ExitTimeout    = 124
	ExitLimit      = 125
	ExitRefused    = 126
	ExitNotFound   = 127
	ExitBrokenPipe = 128 + int(SIGPIPE)
)

// Start is what a process begins with.
type Start struct {
	PID, Parent PID
	// Program is the builtin to run, however Args[0] spells it.
	Program string
	Args    []string // with the command's name first
	Env     []string // NAME=value
	// Payload is the parent's Command.Payload, or for a run's first process an encoded [Run].
	// Any other process has none.
	Payload []byte
	Kind    StartKind
	// Supervised says that the policy or the audit hook wants to see the shell's own builtins too.
	Supervised bool
}

// StartKind says how a process came to be.
type StartKind uint8

// The kinds of start.
const (
	StartCommand StartKind = iota // by name, as a command
	StartRun                      // as the first process of a run
	StartFork                     // by a Command with Fork set
)

// Command describes a process to start.
type Command struct {
	Args []string // with the command's name first
	Env  []string // the whole environment
	// Name is the command to look up, where that is not Args[0].
	Name string
	// SearchPath is the $PATH to look in. Empty means the one in Env, or else DefaultPath.
	SearchPath string
	// Dir is the working directory. Empty means the caller's.
	Dir string
	// Files changes the inherited descriptors. Each From is looked up in the caller's table.
	Files []Redirect
	// NewGroup makes the process the leader of a new process group.
	NewGroup bool
	// Awaited says that the caller is only going to wait, so Spawn may run the process for a moment
	// before it returns.
	Awaited bool
	// Fork runs the caller's own program with Payload, and looks nothing up.
	Fork    bool
	Payload []byte
}

// ProgramEntry as the last of Command.Env becomes _=PATH, with the path at which the command was
// found. Bash gives each program that variable.
const ProgramEntry = "_="

// Redirect gives a child the caller's descriptor From as its To. NoFD closes To.
type Redirect struct{ To, From FD }

// Status is how a process ended.
type Status struct {
	Code   int    // as $? shows it: 128+Signal after a signal
	Signal Signal // zero if the process ended by itself
}

// WaitFlags modify Wait.
type WaitFlags uint32

// The flags of Wait.
const (
	WaitNoHang        WaitFlags = 1 << iota // do not block
	WaitInterruptible                       // give EINTR while a caught signal is pending
)

// ProcessInfo describes a live process.
type ProcessInfo struct {
	PID, Parent, Group PID
	Args               []string
	Age                time.Duration
	Memory             int64 // bytes charged to it
}
