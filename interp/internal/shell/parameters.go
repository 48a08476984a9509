package shell

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/nacre-sh/nacre/internal/abi"
	"github.com/nacre-sh/nacre/interp/internal/shell/option"
	"github.com/nacre-sh/nacre/interp/internal/shell/vars"
)

// The Runner lacks most of the variables that bash keeps up to date, and answers for the host on
// $$ and PPID. They are worked out here on demand, so that the state stays small.

// Params implements [words.Host].
func (sh *shell) Params() []string { return sh.params }

// Special implements [words.Host].
func (sh *shell) Special(name byte) (string, bool) {
	switch name {
	case '0':
		return sh.name, true
	case '?':
		return strconv.Itoa(sh.status), true
	case '$':
		return strconv.Itoa(int(sh.shellPID)), true
	case '!':
		if sh.lastJob == 0 {
			return "", false
		}
		return strconv.Itoa(int(sh.lastJob)), true
	}
	letters := sh.options.Letters()
	if sh.interactiveFlag {
		lower := len(strings.TrimRight(letters, "kmnptuvxBCEHPT"))
		letters = letters[:lower] + "i" + letters[lower:]
	}
	return letters + strings.Trim(string(sh.invocation), "\x00"), true
}

// Computed implements [words.Host].
func (sh *shell) Computed(name string) *vars.Var {
	switch name {
	case "_":
		return vars.Scalar(sh.lastArg)
	case "LINENO":
		return number(int64(sh.line), 0)
	case "RANDOM":
		return number(int64(sh.nextRandom()), vars.Integer)
	case "SRANDOM":
		return number(int64(sh.entropy()), vars.Integer)
	case "SECONDS":
		return number((time.Now().UnixNano()-sh.epoch)/1e9, vars.Integer)
	case "EPOCHSECONDS":
		return number(time.Now().Unix(), 0)
	case "EPOCHREALTIME":
		micros := strconv.FormatInt(time.Now().UnixMicro(), 10)
		return vars.Scalar(micros[:len(micros)-6] + "." + micros[len(micros)-6:])
	case "BASHPID":
		return number(int64(sh.pid), vars.Integer)
	case "PPID":
		return number(int64(sh.parentPID), vars.Integer|vars.ReadOnly)
	case "BASH_SUBSHELL":
		return number(int64(sh.subshells), 0)
	case "BASH_COMMAND":
		return vars.Scalar(sh.command.text())
	case "BASH_ARGV0":
		return vars.Scalar(sh.name)
	case "BASH_EXECUTION_STRING":
		if sh.script != "" {
			return vars.Scalar(sh.script)
		}
	case "BASH_ALIASES", "BASH_CMDS", "BASH_ARGC", "BASH_ARGV":
		sh.unsupported(name, `use alias, hash or "$@"`)
	case "PIPESTATUS":
		return sh.pipeStatusVariable()
	case "FUNCNAME", "BASH_SOURCE", "BASH_LINENO":
		return sh.callStack(name)
	case "DIRSTACK":
		return vars.List(sh.fullStack())
	case "SHELLOPTS":
		return sh.optionList(option.OfSet())
	case "BASHOPTS":
		return sh.optionList(option.OfShopt())
	}
	return constant(name)
}

// ComputedNames implements [words.Host].
func (sh *shell) ComputedNames() []string {
	return strings.Fields(`BASH BASHOPTS BASHPID BASH_ARGV0 BASH_COMMAND BASH_EXECUTION_STRING BASH_LINENO BASH_SOURCE
BASH_SUBSHELL BASH_VERSINFO BASH_VERSION DIRSTACK EPOCHREALTIME EPOCHSECONDS EUID FUNCNAME GROUPS HISTCMD HOSTNAME HOSTTYPE
LINENO MACHTYPE OPTERR OSTYPE PIPESTATUS PPID PS4 RANDOM SECONDS SHELLOPTS SRANDOM UID _`)
}

func constant(name string) *vars.Var {
	const machine = "x86_64-pc-linux-gnu"
	switch name {
	case "UID", "EUID":
		return number(abi.UserID, vars.Integer|vars.ReadOnly)
	case "GROUPS":
		return vars.List([]string{strconv.Itoa(abi.UserID)})
	case "BASH":
		return vars.Scalar(abi.BinDir + "/bash")
	case "BASH_VERSION":
		return vars.Scalar(version)
	case "BASH_VERSINFO":
		v := vars.List([]string{"5", "2", "15", "1", "release", machine})
		v.Attrs |= vars.ReadOnly
		return v
	case "HISTCMD":
		return number(0, vars.Integer)
	case "HOSTNAME":
		return vars.Scalar(abi.HostName)
	case "HOSTTYPE":
		return vars.Scalar("x86_64")
	case "MACHTYPE":
		return vars.Scalar(machine)
	case "OSTYPE":
		return vars.Scalar("linux-gnu")
	case "OPTERR":
		return vars.Scalar("1")
	case "PS4":
		return vars.Scalar("+ ")
	}
	return nil
}

func number(n int64, attrs vars.Attrs) *vars.Var {
	return &vars.Var{Attrs: attrs, Set: true, Value: strconv.FormatInt(n, 10)}
}

// Assigning implements [words.Host].
func (sh *shell) Assigning(name, value string) bool {
	switch name {
	case "OPTIND":
		sh.optionOffset = 0
	case "PATH":
		sh.hashed.entries = nil
	case "RANDOM", "SECONDS", "BASH_ARGV0", "LINENO", "SRANDOM", "EPOCHSECONDS", "EPOCHREALTIME", "BASHPID", "GROUPS":
		if sh.vars.Get(name) != nil {
			return true // it has been unset, and is now like any other
		}
		sh.assignComputed(name, value)
		return false
	case "_", "PIPESTATUS", "FUNCNAME":
		return false
	}
	return true
}

func (sh *shell) assignComputed(name, value string) {
	switch name {
	case "BASH_ARGV0":
		sh.name = value
	case "RANDOM":
		sh.random, sh.changed = cmp.Or(uint32(sh.x.Evaluate(value)), zeroSeed), true
	case "SECONDS":
		n, _ := strconv.ParseInt(value, 10, 64)
		sh.epoch, sh.changed = time.Now().UnixNano()-n*1e9, true
	}
}

// zeroSeed stands in for the one seed that the generator cannot take.
const zeroSeed = 123459876

// nextRandom is Park and Miller's generator, folded as bash folds it, so that a seed gives the
// same numbers.
func (sh *shell) nextRandom() uint32 {
	for sh.random == 0 {
		sh.random = sh.entropy() >> 1
	}
	sh.random, sh.changed = uint32(uint64(sh.random)*16807%math.MaxInt32), true
	return (sh.random>>16 ^ sh.random) & 0x7fff
}

func (sh *shell) entropy() uint32 {
	var b [4]byte
	sh.k.Random(b[:])
	return uint32(b[0]) | uint32(b[1])<<8 | uint32(b[2])<<16 | uint32(b[3])<<24
}

func (sh *shell) pipeStatusVariable() *vars.Var {
	if sh.pipeStatus == nil {
		return vars.List([]string{strconv.Itoa(sh.lastStatus)})
	}
	list := make([]string, len(sh.pipeStatus))
	for i, status := range sh.pipeStatus {
		list[i] = strconv.Itoa(status)
	}
	return vars.List(list)
}

func (sh *shell) callStack(name string) *vars.Var {
	var list []string
	inFunction := false
	for _, f := range slices.Backward(sh.frames) {
		switch inFunction = inFunction || f.isFunction(); name {
		case "FUNCNAME":
			list = append(list, f.function)
		case "BASH_SOURCE":
			list = append(list, f.source)
		default:
			list = append(list, strconv.Itoa(f.callLine))
		}
	}
	if name == "FUNCNAME" && !inFunction {
		return nil
	}
	return vars.List(list)
}
