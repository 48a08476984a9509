package shell

import (
	"path"
	"strings"

	"github.com/nacre-sh/nacre/internal/abi"
	"github.com/nacre-sh/nacre/internal/saved"
	"github.com/nacre-sh/nacre/interp/internal/shell/option"
)

// invocation is the command line of bash or sh.
type invocation struct {
	command, stdin  bool // -c, -s
	asSh            bool
	noProfile, noRC bool
	rcFile          string
	operands        []string
}

const version = "5.2.15(1)-release"

// serveCommand is bash or sh, started by name.
func (in *instance) serveCommand(k abi.Kernel, start *abi.Start) int {
	sh := in.newShell(k, start)
	sh.name, sh.invocation = start.Args[0], 'i' // so that messages have no line number
	how, ok := sh.parseInvocation(start.Args[1:])
	switch {
	case !ok:
		return sh.status
	case how.command && len(how.operands) == 0:
		sh.Warn("-c: option requires an argument")
		return 2
	case how.command:
		if sh.invocation = 'c'; len(how.operands) > 1 {
			sh.name, sh.params = how.operands[1], how.operands[2:]
		}
		sh.script = how.operands[0]
		sh.readStartFiles(how)
		sh.runScript(sh.script, 1, true)
	case how.stdin || len(how.operands) == 0:
		sh.invocation, sh.params = 's', how.operands
		sh.readStartFiles(how)
		sh.runStdin()
	default:
		sh.params = how.operands[1:]
		sh.runFile(how.operands[0], how)
	}
	return sh.finish()
}

func (sh *shell) parseInvocation(args []string) (how invocation, ok bool) {
	for len(args) > 0 && args[0] != "" && (args[0][0] == '-' || args[0][0] == '+') {
		arg := args[0]
		if args = args[1:]; arg == "-" || arg == "--" {
			break
		}
		if strings.HasPrefix(arg, "--") {
			if args, ok = sh.longOption(&how, arg, args); !ok {
				return how, false
			}
			continue
		}
		for _, letter := range []byte(arg[1:]) {
			if args, ok = sh.shortOption(&how, arg[0], letter, args); !ok {
				sh.status = 2
				return how, false
			}
		}
	}
	how.operands, how.asSh = args, path.Base(sh.name) == "sh"
	return how, true
}

func (sh *shell) shortOption(how *invocation, sign, letter byte, args []string) (rest []string, ok bool) {
	o, known := option.ByLetter(letter)
	switch {
	case letter == 'c':
		how.command = true
	case letter == 's':
		how.stdin = true
	case letter == 'l':
		sh.options.Put(option.LoginShell, true)
	case letter == 'i':
		sh.interactiveFlag = true
		sh.options.Put(option.Emacs, true)
		sh.options.Put(option.HistExpand, true)
		sh.options.Put(option.ExpandAliases, true)
	case (letter == 'o' || letter == 'O') && len(args) > 0:
		family := option.OfSet()
		if letter == 'O' {
			family = option.OfShopt()
		}
		if o, known = family.Find(args[0]); !known {
			sh.Warn(args[0] + ": invalid option name")
		}
		return args[1:], known && sh.setOption(o, sign == '-')
	case known:
		return args, sh.setOption(o, sign == '-')
	default:
		sh.unknownOption(string([]byte{sign, letter}))
		return nil, false
	}
	return args, true
}

func (sh *shell) longOption(how *invocation, arg string, args []string) (rest []string, ok bool) {
	switch arg {
	case "--noediting":
	case "--norc":
		how.noRC = true
	case "--noprofile":
		how.noProfile = true
	case "--rcfile", "--init-file":
		if len(args) == 0 {
			sh.Warn(arg[2:] + ": option requires an argument")
			sh.status = 2
			return nil, false
		}
		how.rcFile, args = args[0], args[1:]
	case "--login":
		sh.options.Put(option.LoginShell, true)
	case "--posix":
		sh.setOption(option.POSIX, true)
	case "--verbose":
		sh.setOption(option.Verbose, true)
	case "--version":
		sh.write(abi.Stdout, "GNU bash, version "+version+" (nacre)\nThis is nacre's shell, which answers as that version does.\n")
		return nil, false
	case "--help":
		sh.write(abi.Stdout, "Usage: "+sh.name+" [-abefhmnuvxCEPT] [-o OPTION] [-O SHOPT] [-c SCRIPT [NAME] | FILE | -s] [ARG]...\n")
		return nil, false
	default:
		sh.unknownOption(arg)
		sh.status = 2
		return nil, false
	}
	return args, true
}

func (sh *shell) unknownOption(flag string) {
	sh.Warn(flag + ": invalid option")
	sh.k.ReportUnsupported("bash: " + flag + ": invalid option")
}

func (sh *shell) runFile(name string, how invocation) {
	text, err := sh.readFile(name)
	if err == abi.ENOENT && !strings.Contains(name, "/") {
		text, err = sh.readFile(sh.findScript(name))
	}
	sh.noteHowSaved(name, text)
	first, _, _ := strings.Cut(text[:min(len(text), 80)], "\n")
	switch {
	case err == abi.ENOENT:
		sh.Warn(name + ": " + err.Error())
		sh.status = abi.ExitNotFound
	case err != nil:
		sh.Warn(name + ": " + err.Error())
		sh.status = abi.ExitRefused
	case strings.IndexByte(first, 0) >= 0:
		sh.Warn(name + ": cannot execute binary file")
		sh.status = abi.ExitRefused
	default:
		sh.enterScript(name)
		sh.readStartFiles(how)
		sh.runScript(text, 1, false)
	}
}

// noteHowSaved tells the caller of a script that will be misread. The streams stay as bash has them.
func (sh *shell) noteHowSaved(name, text string) {
	if fault := saved.Fault(text); fault != "" {
		sh.k.ReportUnsupported(name + ": " + fault)
	}
}

func (sh *shell) enterScript(name string) {
	sh.name, sh.invocation = name, 0
	sh.frames = []frame{{function: "main", source: name}}
}

// runStdin reads no further than the command in hand, since that may read what follows it.
func (sh *shell) runStdin() {
	text, line := "", 1
	for more := true; more && sh.flow != exiting; {
		r := sh.newReader(abi.Stdin)
		next, found := r.until('\n')
		r.close()
		if more = found; more {
			next += "\n"
		}
		sh.noteHowSaved(sh.name, next)
		text += next
		p := sh.parse(text, line)
		if more && p.source.Unfinished() {
			continue
		}
		if fault := sh.runLines(p, false); fault != nil {
			sh.reportFault(fault, "")
			return
		}
		text, line = "", line+strings.Count(text, "\n")
	}
}
