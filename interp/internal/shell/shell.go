package shell

import (
	"errors"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/nacre-sh/nacre/internal/abi"
	"github.com/nacre-sh/nacre/internal/guest/cond"
	"github.com/nacre-sh/nacre/internal/guest/regex"
	"github.com/nacre-sh/nacre/interp/internal/shell/option"
	"github.com/nacre-sh/nacre/interp/internal/shell/vars"
	"github.com/nacre-sh/nacre/interp/internal/shell/words"
)

// shell is a shell in a process.
type shell struct {
	*instance
	state
	process
	vars      *vars.Store
	x         words.Expander
	out       []byte // what the builtin in hand has yet to write
	readRoom  [256]byte
	spareCall *call
	// saved holds the descriptors that redirections have displaced, innermost last.
	saved []savedFD
}

// process is what a shell knows only while its process lives.
type process struct {
	supervised bool // the kernel is to be told of each builtin
	k          abi.Kernel
	pid        abi.PID

	flow       flow
	levels     int  // the loops that break or continue has yet to leave
	exitCalled bool // the exit builtin is why flow is exiting
	depth      int  // of nested Runners
	// inner is the subshell that is running in this process, if any.
	inner *subshell
	// substituted says that a $( ) has run since the command in hand began.
	substituted bool
	command     located // BASH_COMMAND
	// script is the text of -c, and interactiveFlag says that -i was given as well.
	script          string
	interactiveFlag bool
	// newGroups makes each process that is started the leader of a group.
	newGroups bool
	hashed    hashTable
	// spared says that the error which is abandoning the line does not trigger set -e.
	spared bool
	// misused says that a builtin has had an error that is fatal to a special one.
	misused bool
	// capturing holds the output of builtins back in out.
	capturing bool
	// replaced says that another program is to take over the process, with its descriptors.
	replaced bool
	// ended holds the statuses of children that were collected while waiting for others.
	ended   map[abi.PID]abi.Status
	readers []abi.PID // the children that serve a >( )

	turns      *turns // of the innermost loop
	regexps    map[regexpKey]*regex.Regexp
	conditions *cond.Tester

	pending  abi.SignalSet
	catching bool
	killedBy abi.Signal // a signal that was caught only so that the EXIT trap can run
	trapping trapSet    // the traps that are running
	// trapStatus is what $? was when the innermost trap began.
	trapStatus int
}

// flow is why commands are being skipped.
type flow uint8

const (
	running flow = iota
	breaking
	continuing
	returning
	abandoning // the rest of the line, after an error
	exiting
)

func (in *instance) newShell(k abi.Kernel, start *abi.Start) *shell {
	sh := &shell{instance: in, vars: vars.NewStore()}
	sh.lasting = lasting{
		options: option.Defaults(), umask: k.Umask(defaultUmask),
		shellPID: start.PID, parentPID: start.Parent, epoch: time.Now().UnixNano(),
	}
	if sh.umask != defaultUmask {
		k.Umask(sh.umask)
	}
	sh.lastArg = "bash"
	sh.attach(k, start)
	sh.importEnvironment(start.Env)
	sh.importOptions()
	sh.changed = true
	return sh
}

func (sh *shell) attach(k abi.Kernel, start *abi.Start) {
	sh.process = process{k: k, pid: start.PID, supervised: start.Supervised}
	sh.x.Vars, sh.x.Options, sh.x.Paths, sh.x.Host = sh.vars, &sh.options, k, sh
}

// finish ends the process, and returns its status.
func (sh *shell) finish() int {
	sh.runExitTrap()
	sh.awaitReaders()
	if sh.killedBy != 0 {
		return 128 + int(sh.killedBy)
	}
	return sh.status
}

func (sh *shell) exit(status int) { sh.status, sh.flow = status, exiting }

func (sh *shell) interactive() bool { return sh.invocation == 'i' && sh.subshells == 0 }

// write is for messages, whose loss cannot be reported.
func (sh *shell) write(fd abi.FD, text string) { _, _ = sh.k.Write(fd, []byte(text)) }

// Warn prints a message after the script's name and line.
func (sh *shell) Warn(message string) {
	if sh.invocation == 'i' && len(sh.frames) == 0 {
		sh.write(abi.Stderr, sh.name+": "+message+"\n")
		return
	}
	sh.write(abi.Stderr, sh.sourceName()+": line "+strconv.Itoa(sh.line)+": "+message+"\n")
}

func (sh *shell) sourceName() string {
	if n := len(sh.frames); n > 0 {
		return sh.frames[n-1].source
	}
	return sh.name
}

// unsupported reports something that bash does and nacre does not, and returns a status.
func (sh *shell) unsupported(what, wayRound string) int {
	message := what + " is not supported in nacre; " + wayRound
	sh.Warn(message)
	sh.k.ReportUnsupported("bash: " + message)
	return 2
}

// expanded reports whether the last expansions succeeded. If not, it abandons the line or exits.
func (sh *shell) expanded() bool {
	if sh.x.Failed() {
		spared := sh.x.FailedInArithmetic()
		sh.complain("")
		sh.abandon()
		sh.spared = spared
	}
	return sh.flow == running
}

func (sh *shell) abandon() {
	if sh.flow != exiting {
		sh.status, sh.flow, sh.spared = 1, abandoning, false
	}
}

// abandonInput is abandon for the few errors after which bash drops all of the script of -c.
func (sh *shell) abandonInput() {
	if sh.abandon(); sh.invocation == 'c' {
		sh.flow = exiting
	}
}

// complain prints the fault of an expansion or assignment, if there is one, and reports whether
// there was. The command fails, but only an unset variable stops the script.
func (sh *shell) complain(prefix string) bool {
	err := sh.x.TakeError()
	if err == nil {
		return false
	}
	reach := words.Line
	if fault, ok := errors.AsType[*words.Error](err); ok {
		reach = fault.Reach
	}
	if reach != words.Line || strings.HasSuffix(err.Error(), ": readonly variable") && prefix != "unset: " {
		prefix = ""
	}
	if err.Error() != "" {
		sh.Warn(prefix + err.Error())
	}
	switch {
	case reach == words.Line:
	case reach == words.Input || sh.interactive():
		sh.abandonInput()
	case sh.invocation == 'c' && sh.subshells == 0 && !sh.options.Has(option.ErrExit):
		sh.exit(abi.ExitNotFound)
	default:
		sh.exit(1)
	}
	return true
}

// readFile returns the contents of a file.
func (sh *shell) readFile(name string) (string, error) {
	fd, err := sh.k.Open(name, abi.OpenRead, 0)
	if err != nil {
		return "", err
	}
	text, err := sh.readAll(fd)
	sh.k.Close(fd)
	return text, err
}

func (sh *shell) readAll(fd abi.FD) (string, error) {
	buf := make([]byte, 0, 256)
	for {
		n, err := sh.k.Read(fd, buf[len(buf):cap(buf)])
		if n == 0 || err != nil {
			return string(buf), err
		}
		if buf = buf[:len(buf)+n]; len(buf) == cap(buf) {
			buf = slices.Grow(buf, len(buf))
		}
	}
}
