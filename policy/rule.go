package policy

import (
	"errors"
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/nacre-sh/nacre/internal/plain"
)

// AnyProgram is the Program of a rule that allows every host program that is not a builtin and has
// no rule of its own.
const AnyProgram = "*"

// HostRule allows a host program. A rule that matches wins over a builtin of the same name.
type HostRule struct {
	// Program is the name that scripts call it by, or AnyProgram.
	Program string
	// Path is the absolute path that runs. The default is where the host's PATH has Program when
	// the Shell is made. A script's PATH never decides it.
	Path string
	// Reason tells the model what the rule is for. It is shown when a command does not match.
	Reason string

	// Subcommands, unless it is empty, lists what the arguments must start with: "test", "mod tidy".
	Subcommands []string
	// Flags, unless it is nil, lists the only flags that are accepted. One that takes a value is
	// written with a placeholder: "-m MESSAGE". What follows "--" is free if "--" is listed.
	Flags []string
	// MaxOperands, if it is set, bounds the other arguments, for a program that writes its last one.
	MaxOperands *int
	// Match and NoMatch are commands that the rule must and must not accept. Validate checks them.
	Match, NoMatch []string

	// Vars, unless it is nil, lists the only variables that a script may export to the program.
	// A final * matches the rest of a name. The default is all but those that make programs load
	// other code, such as PATH, LD_PRELOAD and GIT_*.
	Vars []string
	// Env sets variables for the program. A value may start with "~/", the host's home directory.
	Env map[string]string

	// Network lets the program use the network.
	Network bool
	// Read and Write add host paths to those that a confined program can use. They are absolute, or
	// start with "~/".
	Read, Write []string
	Limits      ProcessLimits

	// Ask has the Shell's Approve function decide each time. Without one, the command is refused.
	Ask bool
	// Detach lets nohup, setsid and disown free the program from its run's time limit.
	Detach bool
}

// ProcessLimits are the resource limits of each process of a host program. Zero means no limit.
type ProcessLimits struct {
	CPU         time.Duration
	Memory      int64 // bytes of data
	FileBytes   int64 // of any one file
	Descriptors int
}

func (r HostRule) validate() error {
	if err := r.check(); err != nil {
		return fmt.Errorf("host rule %q: %w", r.Program, err)
	}
	return nil
}

func (r HostRule) check() error {
	switch l := r.Limits; {
	case strings.Contains(r.Program, ","):
		return errors.New("a rule has one program: give each its own")
	case r.Program == "" || r.Program != AnyProgram && strings.ContainsAny(r.Program, "/\\* \t\n\x00"):
		return errors.New("give the program's bare name, such as python3; its path and subcommands have keys of their own")
	case r.Path != "" && (r.Program == AnyProgram || !isAbsolute(r.Path)):
		return errors.New("a path must be absolute, and belongs only in a rule that names its program")
	case r.MaxOperands != nil && (*r.MaxOperands < 0 || r.Flags == nil):
		return errors.New("a bound on operands must not be negative, and needs the list of flags to tell them from values")
	case l.CPU < 0 || l.Memory < 0 || l.FileBytes < 0 || l.Descriptors < 0:
		return errors.New("a limit is negative: give a positive value, or zero for none")
	case slices.ContainsFunc(r.Subcommands, func(s string) bool { return strings.TrimSpace(s) == "" }):
		return errors.New("an empty subcommand: remove the entry")
	}
	for _, name := range slices.Concat(r.Read, r.Write) {
		if !isAbsolute(name) {
			return fmt.Errorf("path %q: make it absolute, or start it with ~/", name)
		}
	}
	return errors.Join(
		validateEach(r.Flags, validateFlag),
		validateEach(slices.Concat(r.Vars, slices.Sorted(maps.Keys(r.Env))), validateVariable),
		validateEach(r.Match, func(example string) error { return r.checkExample(example, true) }),
		validateEach(r.NoMatch, func(example string) error { return r.checkExample(example, false) }),
	)
}

func isAbsolute(name string) bool {
	return path.IsAbs(name) || filepath.IsAbs(name) || strings.HasPrefix(name, "~/")
}

func (r HostRule) checkExample(example string, wanted bool) error {
	words, err := plain.Words(example)
	if err != nil {
		return fmt.Errorf("example %q: %w", example, err)
	}
	objection := "it is another program"
	if r.Program == words[0] || r.Program == AnyProgram {
		_, objection = r.examine(words[1:])
	}
	switch {
	case wanted && objection != "":
		return fmt.Errorf("example %q should match, but %s", example, objection)
	case !wanted && objection == "":
		return fmt.Errorf("example %q should not match, but does: narrow the rule's subcommands or flags", example)
	}
	return nil
}

// examine returns why the rule does not accept args, or "" if it does. claimed says that they
// begin with one of its subcommands, so that no builtin is meant.
func (r HostRule) examine(args []string) (claimed bool, objection string) {
	if len(r.Subcommands) > 0 {
		matched := 0
		for _, subcommand := range r.Subcommands {
			matched = max(matched, matchPrefix(subcommand, args))
		}
		if matched == 0 {
			return false, "only these subcommands are allowed: " + strings.Join(r.Subcommands, ", ")
		}
		args, claimed = args[matched:], true
	}
	if r.Flags == nil {
		return claimed, ""
	}
	operands, objection := flagList(r.Flags).scan(args)
	if objection == "" && r.MaxOperands != nil && operands > *r.MaxOperands {
		objection = fmt.Sprintf("at most %d operands are allowed", *r.MaxOperands)
	}
	return claimed, objection
}

// matchPrefix returns the number of words in prefix if args start with them, and else 0.
func matchPrefix(prefix string, args []string) int {
	n := 0
	for word := range strings.FieldsSeq(prefix) {
		if n == len(args) || args[n] != word {
			return 0
		}
		n++
	}
	return n
}
