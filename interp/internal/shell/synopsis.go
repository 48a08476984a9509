package shell

import "strings"

// synopsis returns how a builtin is called, as its usage message and help give it.
func synopsis(name string) string { return strings.TrimSpace(name + " " + argumentsOf(name)) }

func argumentsOf(name string) string {
	switch name {
	case ".":
		return "filename [arguments]"
	case "[":
		return "arg... ]"
	case "alias":
		return "[-p] [name[=value] ... ]"
	case "bg":
		return "[job_spec ...]"
	case "bind":
		return "[-lpsvPSVX] [-m keymap] [-f filename] [-q name] [-u name] [-r keyseq] [-x keyseq:shell-command] [keyseq:readline-function or readline-command]"
	case "break":
		return "[n]"
	case "builtin":
		return "[shell-builtin [arg ...]]"
	case "caller":
		return "[expr]"
	case "cd":
		return "[-L|[-P [-e]] [-@]] [dir]"
	case "command":
		return "[-pVv] command [arg ...]"
	case "compgen":
		return "[-abcdefgjksuv] [-o option] [-A action] [-G globpat] [-W wordlist] [-F function] [-C command] [-X filterpat] [-P prefix] [-S suffix] [word]"
	case "complete":
		return "[-abcdefgjksuv] [-pr] [-DEI] [-o option] [-A action] [-G globpat] [-W wordlist] [-F function] [-C command] [-X filterpat] [-P prefix] [-S suffix] [name ...]"
	case "compopt":
		return "[-o|+o option] [-DEI] [name ...]"
	case "continue":
		return "[n]"
	case "declare":
		return "[-aAfFgiIlnrtux] [name[=value] ...] or declare -p [-aAfFilnrtux] [name ...]"
	case "dirs":
		return "[-clpv] [+N] [-N]"
	case "disown":
		return "[-h] [-ar] [jobspec ... | pid ...]"
	case "echo":
		return "[-neE] [arg ...]"
	case "enable":
		return "[-a] [-dnps] [-f filename] [name ...]"
	case "eval":
		return "[arg ...]"
	case "exec":
		return "[-cl] [-a name] [command [argument ...]] [redirection ...]"
	case "exit":
		return "[n]"
	case "export":
		return "[-fn] [name[=value] ...] or export -p"
	case "fc":
		return "[-e ename] [-lnr] [first] [last] or fc -s [pat=rep] [command]"
	case "fg":
		return "[job_spec]"
	case "getopts":
		return "optstring name [arg ...]"
	case "hash":
		return "[-lr] [-p pathname] [-dt] [name ...]"
	case "help":
		return "[-dms] [pattern ...]"
	case "history":
		return "[-c] [-d offset] [n] or history -anrw [filename] or history -ps arg [arg...]"
	case "jobs":
		return "[-lnprs] [jobspec ...] or jobs -x command [args]"
	case "kill":
		return "[-s sigspec | -n signum | -sigspec] pid | jobspec ... or kill -l [sigspec]"
	case "let":
		return "arg [arg ...]"
	case "local":
		return "[option] name[=value] ..."
	case "logout":
		return "[n]"
	case "mapfile":
		return "[-d delim] [-n count] [-O origin] [-s count] [-t] [-u fd] [-C callback] [-c quantum] [array]"
	case "popd":
		return "[-n] [+N | -N]"
	case "printf":
		return "[-v var] format [arguments]"
	case "pushd":
		return "[-n] [+N | -N | dir]"
	case "pwd":
		return "[-LP]"
	case "read":
		return "[-ers] [-a array] [-d delim] [-i text] [-n nchars] [-N nchars] [-p prompt] [-t timeout] [-u fd] [name ...]"
	case "readarray":
		return "[-d delim] [-n count] [-O origin] [-s count] [-t] [-u fd] [-C callback] [-c quantum] [array]"
	case "readonly":
		return "[-aAf] [name[=value] ...] or readonly -p"
	case "return":
		return "[n]"
	case "set":
		return "[-abefhkmnptuvxBCEHPT] [-o option-name] [--] [-] [arg ...]"
	case "shift":
		return "[n]"
	case "shopt":
		return "[-pqsu] [-o] [optname ...]"
	case "source":
		return "filename [arguments]"
	case "suspend":
		return "[-f]"
	case "test":
		return "[expr]"
	case "trap":
		return "[-lp] [[arg] signal_spec ...]"
	case "type":
		return "[-afptP] name [name ...]"
	case "typeset":
		return "[-aAfFgiIlnrtux] name[=value] ... or typeset -p [-aAfFilnrtux] [name ...]"
	case "ulimit":
		return "[-SHabcdefiklmnpqrstuvxPRT] [limit]"
	case "umask":
		return "[-p] [-S] [mode]"
	case "unalias":
		return "[-a] name [name ...]"
	case "unset":
		return "[-f] [-v] [-n] [name ...]"
	case "wait":
		return "[-fn] [-p var] [id ...]"
	}
	return ""
}
