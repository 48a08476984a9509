package policy

import (
	"path"
	"slices"
	"strings"

	"github.com/nacre-sh/nacre/internal/accident"
)

// opensNoDisk are the commands for which a disk's name is only text, or a file to be described.
var opensNoDisk = strings.Fields("echo printf grep egrep fgrep rg git ls stat df test [ basename dirname readlink realpath export declare local")

// accidentIn returns why a command is almost surely a mistake, or "". It guards against slips, not
// against intent: the sandbox does that.
func accidentIn(args []string, dir string) string {
	name, args := args[0], args[1:]
	switch {
	case name == "sudo" || name == "doas":
		return accidentUnderSudo(args, dir)
	case slices.Contains(args, "--no-preserve-root") && slices.Contains([]string{"rm", "chmod", "chown", "chgrp"}, name):
		return "--no-preserve-root puts every file at risk; name the directory that you mean"
	case name == "rm":
		return accidentInRemove(args, dir)
	case name == "mkfs" || strings.HasPrefix(name, "mkfs.") || name == "mke2fs":
		return "it would format a disk; work on ordinary files"
	case name == "curl":
		return accidentInCurl(args)
	}
	for _, target := range writtenBy(name, args) {
		target = absolute(dir, target)
		if name == "dd" && strings.HasPrefix(target, "/dev/") && !accident.IsStream(target) {
			return "dd would write to the device " + target + "; write to an ordinary file"
		}
		if reason := accident.Write(target, dir); reason != "" {
			return reason
		}
	}
	if !slices.Contains(opensNoDisk, name) {
		for _, arg := range args {
			if _, value, _ := strings.Cut(arg, "="); accident.IsDisk(arg) || accident.IsDisk(value) {
				return arg + " is a raw disk; work on ordinary files"
			}
		}
	}
	return ""
}

func accidentUnderSudo(args []string, dir string) string {
	for len(args) > 0 && (isFlag(args[0]) || strings.Contains(args[0], "=")) {
		if len(args) > 1 && (args[0] == "-u" || args[0] == "-g") {
			args = args[1:]
		}
		args = args[1:]
	}
	if len(args) == 0 || path.Base(args[0]) == "sudo" || path.Base(args[0]) == "doas" {
		return ""
	}
	return accidentIn(append([]string{path.Base(args[0])}, args[1:]...), dir)
}

func absolute(dir, name string) string {
	if path.IsAbs(name) {
		return path.Clean(name)
	}
	return path.Join(dir, name)
}

// partition separates flags from operands, and takes no flag to have a value.
func partition(args []string) (flags, operands []string) {
	for i, arg := range args {
		switch {
		case arg == "--":
			return flags, append(operands, args[i+1:]...)
		case isFlag(arg):
			flags = append(flags, arg)
		default:
			operands = append(operands, arg)
		}
	}
	return flags, operands
}

// hasFlag reports whether flags hold one of the letters, or long or an abbreviation of it.
func hasFlag(flags []string, letters, long string) bool {
	return slices.ContainsFunc(flags, func(flag string) bool {
		if flag[1] != '-' {
			return strings.ContainsAny(flag, letters)
		}
		name, _, _ := strings.Cut(flag, "=")
		return strings.HasPrefix(long, name)
	})
}

func accidentInRemove(args []string, dir string) string {
	flags, operands := partition(args)
	recursive := hasFlag(flags, "rR", "--recursive")
	for _, operand := range operands {
		target := absolute(dir, operand)
		// Once the shell has expanded "/*", /usr is among the names.
		if recursive && (target == "/" || target == "/*" || target == "/usr") {
			return "it would remove every file; name the directory that you mean"
		}
		if reason := accident.Write(target, dir); reason != "" {
			return reason
		}
	}
	return ""
}

// writtenBy returns the files that one of the common writing commands would write.
func writtenBy(name string, args []string) (targets []string) {
	switch name {
	case "dd":
		for _, arg := range args {
			if target, ok := strings.CutPrefix(arg, "of="); ok {
				targets = append(targets, target)
			}
		}
	case "tee", "mkdir", "mv", "chmod", "chown":
		_, targets = partition(args)
	case "touch", "truncate":
		_, rest := cutOption(args, 'r', "--reference")
		_, targets = partition(rest)
	case "cp", "ln", "install":
		if dir, _ := cutOption(args, 't', "--target-directory"); dir != "" {
			targets = []string{dir}
		} else if _, operands := partition(args); len(operands) > 1 {
			targets = operands[len(operands)-1:]
		}
	case "sed":
		if flags, operands := partition(args); len(operands) > 1 && hasFlag(flags, "i", "--in-place") {
			targets = operands[len(operands)-1:]
		}
	}
	return targets
}

// cutOption returns the value of an option, whose letter may end a cluster, and the other arguments.
func cutOption(args []string, letter byte, long string) (value string, rest []string) {
	for i, arg := range args {
		if value, ok := strings.CutPrefix(arg, long+"="); ok {
			return value, slices.Concat(args[:i], args[i+1:])
		}
		if i+1 < len(args) && (arg == long || isFlag(arg) && arg[1] != '-' && arg[len(arg)-1] == letter) {
			return args[i+1], slices.Concat(args[:i], args[i+2:])
		}
	}
	return "", args
}

// accidentInCurl objects to a request that changes something and would exit 0 if the server refused it.
func accidentInCurl(args []string) string {
	const takesValue = "AbcCdDeEFHKmoPQrtTuUwxXyYz"
	var changes, get, fails bool
	for i := 0; i < len(args); i++ {
		if !isFlag(args[i]) {
			continue
		}
		option, value := args[i], ""
		if option[1] != '-' {
			switches := option
			if at := strings.IndexAny(option, takesValue); at >= 0 {
				switches, option, value = option[:at], "-"+option[at:at+1], option[at+1:]
			}
			fails, get = fails || strings.Contains(switches, "f"), get || strings.Contains(switches, "G")
		} else {
			option, value, _ = strings.Cut(option, "=")
		}
		if value == "" && i+1 < len(args) && (option == "--request" || len(option) == 2 && strings.ContainsAny(option, takesValue)) {
			i++
			value = args[i]
		}
		switch {
		case option == "-X" || option == "--request":
			changes = changes || slices.Contains([]string{"POST", "PUT", "PATCH", "DELETE"}, strings.ToUpper(value))
		case slices.Contains([]string{"-d", "-F", "-T", "--form", "--form-string", "--json", "--upload-file"}, option), strings.HasPrefix(option, "--data"):
			changes = true
		default:
			fails, get = fails || option == "--fail" || option == "--fail-with-body", get || option == "--get"
		}
	}
	if changes && !get && !fails {
		return "this curl changes something and would succeed even if the server refused it; add --fail-with-body"
	}
	return ""
}
