package shell

import (
	"strconv"
	"strings"

	"github.com/nacre-sh/nacre/internal/abi"
	"github.com/nacre-sh/nacre/interp/internal/shell/words"
)

// builtin runs a builtin command and returns its status. The Runner's own work on its private
// state, bypass its handlers, or word their errors in another way.
type builtin func(*call) int

// builtinNames lists what builtinFor knows.
const builtinNames = `. : [ alias bg bind break builtin caller cd command compgen complete compopt continue declare
dirs disown echo enable eval exec exit export false fc fg getopts hash help history jobs kill
let local logout mapfile popd printf pushd pwd read readarray readonly return set shift shopt
source suspend test times trap true type typeset ulimit umask unalias unset wait`

func builtinFor(name string) builtin {
	switch name {
	case ":", "true":
		return func(*call) int { return 0 }
	case "false":
		return func(*call) int { return 1 }
	case "[", "test":
		return builtinTest
	case "alias":
		return builtinAlias
	case "unalias":
		return builtinUnalias
	case "break", "continue":
		return builtinBreak
	case "builtin":
		return builtinBuiltin
	case "caller":
		return builtinCaller
	case "cd":
		return builtinCd
	case "command":
		return builtinCommand
	case "compgen":
		return builtinCompgen
	case "declare", "typeset", "local", "export", "readonly":
		return builtinDeclare
	case "dirs":
		return builtinDirs
	case "disown":
		return builtinDisown
	case "echo":
		return builtinEcho
	case "eval":
		return builtinEval
	case "exec":
		return builtinExec
	case "exit":
		return builtinExit
	case "getopts":
		return builtinGetopts
	case "hash":
		return builtinHash
	case "jobs":
		return builtinJobs
	case "kill":
		return builtinKill
	case "let":
		return builtinLet
	case "mapfile", "readarray":
		return builtinMapfile
	case "popd":
		return builtinPopd
	case "printf":
		return builtinPrintf
	case "pushd":
		return builtinPushd
	case "pwd":
		return builtinPwd
	case "read":
		return builtinRead
	case "return":
		return builtinReturn
	case "set":
		return builtinSet
	case "shift":
		return builtinShift
	case "shopt":
		return builtinShopt
	case "source", ".":
		return builtinSource
	case "trap":
		return builtinTrap
	case "type":
		return builtinType
	case "umask":
		return builtinUmask
	case "unset":
		return builtinUnset
	case "wait":
		return builtinWait
	case "fg", "bg":
		return builtinFg
	case "help":
		return builtinHelp
	case "ulimit":
		return builtinUlimit
	case "bind", "complete", "compopt", "enable", "fc", "history", "logout", "suspend", "times":
		return builtinAbsent
	}
	return nil
}

// runBuiltin lends a builtin its call, which would otherwise be allocated each time.
func (sh *shell) runBuiltin(run builtin, c call) int {
	lent := sh.spareCall
	if sh.spareCall = nil; lent == nil {
		lent = new(call)
	}
	*lent = c
	status := lent.supervise(run)
	*lent, sh.spareCall = call{}, lent
	return status
}

func (c *call) supervise(run builtin) int {
	if c.supervised {
		if c.k.BeginBuiltin(c.argv) != nil {
			return abi.ExitRefused
		}
		status := c.complete(run)
		c.k.EndBuiltin(status)
		return status
	}
	return c.complete(run)
}

func (c *call) complete(run builtin) int {
	status := run(c)
	if !c.flush() {
		return 1
	}
	return status
}

func (c *call) print(pieces ...string) {
	for _, piece := range pieces {
		c.out = append(c.out, piece...)
	}
}

// Write implements io.Writer for standard output.
func (c *call) Write(b []byte) (int, error) {
	if c.out = append(c.out, b...); len(c.out) > pipeCapacity && !c.flush() {
		return 0, abi.EIO
	}
	return len(b), nil
}

// flush writes the builtin's output. A closed pipe ends the shell, as SIGPIPE would.
func (c *call) flush() bool {
	if len(c.out) == 0 || c.capturing {
		return true
	}
	_, err := c.k.Write(abi.Stdout, c.out)
	if c.out = c.out[:0]; cap(c.out) > 4*pipeCapacity {
		c.out = nil
	}
	if err == abi.EPIPE && !c.traps.has(trapID(abi.SIGPIPE)) {
		c.exit(abi.ExitBrokenPipe)
	} else if err != nil {
		c.fail("write error: " + err.Error())
	}
	return err == nil
}

// fail prints a message after the builtin's name, and returns 1.
func (c *call) fail(message string) int {
	c.flush()
	c.Warn(c.name + ": " + message)
	return 1
}

// usage prints any message and the synopsis, and returns 2.
func (c *call) usage(message string) int {
	if c.misused = c.isSpecial(c.name); message != "" {
		c.fail(message)
	}
	c.write(abi.Stderr, c.name+": usage: "+synopsis(c.name)+"\n")
	return 2
}

func (c *call) badName(name string) int { return c.fail("`" + name + "': not a valid identifier") }

// flags are the options that a builtin was given.
type flags struct {
	letters string
	values  []string // by position in letters, up to the last that is not empty
}

func (f *flags) has(letter byte) bool { return strings.IndexByte(f.letters, letter) >= 0 }

// value returns the last argument given to an option.
func (f *flags) value(letter byte) (string, bool) {
	if i := strings.LastIndexByte(f.letters, letter); i >= 0 {
		return f.valueAt(i), true
	}
	return "", false
}

func (f *flags) valueAt(i int) string {
	if i < len(f.values) {
		return f.values[i]
	}
	return ""
}

func (f *flags) add(letter, value string) {
	if value != "" {
		f.values = append(f.values, make([]string, len(f.letters)-len(f.values))...)
		f.values = append(f.values, value)
	}
	f.letters += letter
}

// parseFlags takes the options off the arguments. In spec, a colon follows a letter that has a value.
func (c *call) parseFlags(spec string) (f flags, ok bool) {
	for len(c.args) > 0 && len(c.args[0]) > 1 && c.args[0][0] == '-' {
		cluster := c.args[0][1:]
		if c.args = c.args[1:]; cluster == "-" {
			break
		} else if cluster == "-help" {
			c.printHelp(c.name)
			return f, false
		}
		for cluster != "" {
			letter, value := cluster[:1], ""
			cluster = cluster[1:]
			at := strings.Index(spec, letter)
			switch {
			case at < 0 || letter == ":":
				c.usage("-" + letter + ": invalid option")
				return f, false
			case !strings.HasPrefix(spec[at+1:], ":"):
			case cluster != "":
				value, cluster = cluster, ""
			case len(c.args) > 0:
				value, c.args = c.args[0], c.args[1:]
			default:
				c.usage("-" + letter + ": option requires an argument")
				return f, false
			}
			f.add(letter, value)
		}
	}
	return f, true
}

// skipDashes takes a leading -- off the arguments.
func (c *call) skipDashes() {
	if len(c.args) > 0 && c.args[0] == "--" {
		c.args = c.args[1:]
	}
}

// parseInteger reads a decimal number, with any blanks around it.
func parseInteger(text string) (int64, bool) {
	n, err := strconv.ParseInt(strings.Trim(text, " \t\n"), 10, 64)
	return n, err == nil
}

// numericOperand reads the one number that exit, return, break and shift may have. More than one
// abandons the line.
func (c *call) numericOperand(fallback int64) (n int64, ok bool) {
	if c.skipDashes(); len(c.args) == 0 {
		return fallback, true
	}
	if n, ok = parseInteger(c.args[0]); !ok {
		c.fail(c.args[0] + ": numeric argument required")
	} else if ok = len(c.args) == 1; !ok {
		c.fail("too many arguments")
		c.abandonInput()
	}
	return n, ok
}

// setVariable assigns to a variable or an element that an argument names.
func (c *call) setVariable(name, value string) bool {
	ref, valid := words.ParseRef(name)
	if !valid {
		c.badName(name)
		return false
	}
	c.x.Set(ref, value)
	return !c.complain("")
}
