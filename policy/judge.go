package policy

import (
	"path"
	"slices"
	"strings"
)

// Command is a command as it is about to start, after every expansion.
type Command struct {
	// Args begin with the command's name: a bare one, or the path of a file of machine code.
	Args []string
	Kind CommandKind
	// Dir is its working directory.
	Dir string
	// Exported names the variables that the script has set or changed for it.
	Exported []string
}

// CommandKind is what the sandbox itself has under a command's name.
type CommandKind uint8

// The kinds of command.
const (
	External     CommandKind = iota // nothing: only a host rule can run it
	Builtin                         // a utility, even where the shell has its own, as with echo
	ShellCommand                    // a command of the shell alone, such as cd
)

// Decision is what becomes of a Command. With no Refusal and no Rule, the sandbox's own command runs,
// or is not found.
type Decision struct {
	// Refusal says why the command may not run, and what to do instead.
	Refusal string
	// Accident says that the refusal is the accident guard's.
	Accident bool
	// Rule is the rule under which a host program runs.
	Rule *HostRule
}

var readsScripts = []string{"bash", "sh", "eval", "source", ".", "trap"}

// Judge decides on a command, as a Shell does before it starts each one. To judge a whole script,
// use the Shell's Check.
func (p Policy) Judge(c Command) Decision {
	if len(c.Args) == 0 {
		return Decision{Refusal: "the command is empty"}
	}
	named := append([]string{path.Base(c.Args[0])}, c.Args[1:]...)
	if !p.NoAccidentGuard {
		if reason := accidentIn(named, c.Dir); reason != "" {
			return Decision{Refusal: reason, Accident: true}
		}
	}
	for _, entry := range p.Deny {
		if denies(entry, named) {
			return Decision{Refusal: "the policy denies '" + entry + "'; do without it, or ask the operator"}
		}
	}
	switch listed := slices.ContainsFunc(p.Allow, func(prefix string) bool { return matchPrefix(prefix, c.Args) > 0 }); {
	case !listed && len(p.Allow) > 0 && (c.Kind != ShellCommand || p.SingleCommand):
		return Decision{Refusal: "the policy allows only commands that start with: " + strings.Join(p.Allow, ", ")}
	case !listed && p.SingleCommand && slices.Contains(readsScripts, named[0]):
		return Decision{Refusal: "only one plain command is allowed, and this one would run a script; make separate calls"}
	case c.Kind == ShellCommand:
		return Decision{}
	}
	return p.judgeByRules(c)
}

func denies(entry string, args []string) bool {
	words := strings.Fields(entry)
	if len(words) == 0 || words[0] != args[0] {
		return false
	}
	for _, arg := range args {
		if len(words) > 0 && arg == words[0] {
			words = words[1:]
		}
	}
	return len(words) == 0
}

func (p Policy) judgeByRules(c Command) Decision {
	name := c.Args[0]
	if !slices.ContainsFunc(p.Host, func(r HostRule) bool { return r.Program == name }) {
		if c.Kind == Builtin {
			return Decision{}
		}
		name = AnyProgram
	}
	var decision Decision
	for i := range p.Host {
		rule := &p.Host[i]
		if rule.Program != name {
			continue
		}
		claimed, objection := rule.examine(c.Args[1:])
		if objection == "" {
			claimed, objection = true, rule.examineVars(c.Exported)
		}
		if objection == "" {
			return Decision{Rule: rule}
		}
		if claimed || c.Kind != Builtin && decision.Refusal == "" {
			decision.Refusal = objection
			if rule.Reason != "" {
				decision.Refusal += " (" + rule.Reason + ")"
			}
		}
	}
	if decision.Refusal == "" && strings.Contains(c.Args[0], "/") {
		decision.Refusal = "no host rule allows this program; use the builtins or a shell script"
	}
	return decision
}

func (r HostRule) examineVars(exported []string) (objection string) {
	for _, name := range exported {
		if !r.maySet(name) {
			return "a script may not set " + name + " for this host program; run it under 'env -u " + name +
				"', or ask the operator to list that in the rule's vars"
		}
	}
	return ""
}
