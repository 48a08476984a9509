package abi

import (
	"strconv"
	"strings"
)

// Signal is a signal, by its number on Linux.
type Signal uint8

// The signals that the kernel or the guests treat specially.
const (
	SIGHUP   Signal = 1
	SIGINT   Signal = 2
	SIGQUIT  Signal = 3
	SIGABRT  Signal = 6
	SIGKILL  Signal = 9
	SIGPIPE  Signal = 13
	SIGALRM  Signal = 14
	SIGTERM  Signal = 15
	SIGCHLD  Signal = 17
	SIGCONT  Signal = 18
	SIGSTOP  Signal = 19
	SIGTSTP  Signal = 20
	SIGTTIN  Signal = 21
	SIGTTOU  Signal = 22
	SIGURG   Signal = 23
	SIGWINCH Signal = 28

	MaxSignal Signal = 31
)

var signalNames = [MaxSignal + 1]string{
	"EXIT", "HUP", "INT", "QUIT", "ILL", "TRAP", "ABRT", "BUS", "FPE", "KILL", "USR1", "SEGV",
	"USR2", "PIPE", "ALRM", "TERM", "STKFLT", "CHLD", "CONT", "STOP", "TSTP", "TTIN", "TTOU", "URG",
	"XCPU", "XFSZ", "VTALRM", "PROF", "WINCH", "IO", "PWR", "SYS",
}

// String returns the name without "SIG". Signal 0 is "EXIT".
func (s Signal) String() string {
	if s > MaxSignal {
		return strconv.Itoa(int(s))
	}
	return signalNames[s]
}

// ParseSignal reads a number, or a name in any case with or without "SIG".
func ParseSignal(text string) (Signal, bool) {
	if n, err := strconv.ParseUint(text, 10, 8); err == nil {
		return Signal(n), Signal(n) <= MaxSignal
	}
	text = strings.TrimPrefix(strings.ToUpper(text), "SIG")
	for n, name := range signalNames {
		if name == text {
			return Signal(n), true
		}
	}
	return 0, false
}

// SignalSet is a set of signals.
type SignalSet uint32

// Has reports whether sig is in the set.
func (s SignalSet) Has(sig Signal) bool { return s&(1<<sig) != 0 }

// With returns the set with sig added.
func (s SignalSet) With(sig Signal) SignalSet { return s | 1<<sig }

// Without returns the set with sig removed.
func (s SignalSet) Without(sig Signal) SignalSet { return s &^ (1 << sig) }

// SignalAction is what a signal does to a process.
type SignalAction uint8

// The actions. A caught signal waits for TakeSignals.
const (
	SignalDefault SignalAction = iota
	SignalIgnore
	SignalCatch
)
