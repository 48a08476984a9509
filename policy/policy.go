// Package policy says what a shell may do. A [Policy] is plain data, written in Go or loaded from
// a YAML file by [Parse], and its decisions are pure functions. Its zero value is read-only, with
// no host programs and default limits.
package policy

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"
)

// Policy is what a shell may do.
type Policy struct {
	Profile Profile
	Limits  Limits

	// Allow, unless it is empty, lists the only programs that may run, as prefixes of whole words:
	// "ls", "git log". The shell's commands that are not also programs, such as cd, need no entry.
	Allow []string
	// Deny lists commands that may not run. An entry matches a command of its name that has the
	// entry's other words among its arguments, in order.
	Deny []string
	// SingleCommand accepts only a script that is one plain command, with nothing to expand.
	SingleCommand bool
	// NoAccidentGuard lets through the commands that are nearly always mistakes, such as "rm -rf /".
	NoAccidentGuard bool

	// Hidden lists files in the mounts that the shell cannot see. A pattern without a slash, such as
	// ".env" or "*.pem", matches a name at any depth. One with a slash is a path from the top of
	// each mount, or if it starts with one from the sandbox's root. Each name in it may hold *, ? and […].
	Hidden []string
	// GitConfigWrites lets builtins write a repository's configuration and hooks on a host mount.
	// Those name programs that git then runs, outside the sandbox.
	GitConfigWrites bool

	// Host lists the host programs that may start. Without a rule, none does.
	Host        []HostRule
	Confinement Confinement
	Env         Env
}

// Profile says what becomes of writes to the mounts. /tmp and $HOME are writable in every profile.
type Profile string

// The profiles. The empty Profile is ReadOnly.
const (
	// ReadOnly fails them with "Read-only file system".
	ReadOnly Profile = "read-only"
	// Overlay keeps them in memory, to be reviewed and then applied or dropped.
	Overlay Profile = "overlay"
	// Write lets them reach the mount.
	Write Profile = "write"
)

// Confinement says how host programs are kept to the shell's files and off the network.
// Whatever it says, a program does not start if it could write to a read-only mount.
type Confinement string

// The kinds of confinement. The empty Confinement is ConfineAuto.
const (
	// ConfineAuto uses bubblewrap where it works, else Landlock, else nothing.
	ConfineAuto Confinement = "auto"
	// ConfineRequired is ConfineAuto, but refuses to start a program with neither.
	ConfineRequired Confinement = "required"
	// ConfineBubblewrap requires bubblewrap.
	ConfineBubblewrap Confinement = "bubblewrap"
	// ConfineLandlock requires Landlock, which starts programs sooner and holds them less tightly.
	ConfineLandlock Confinement = "landlock"
	// ConfineOff runs programs with all the rights of the calling process.
	ConfineOff Confinement = "off"
)

// Env says which of the host's environment variables scripts and host programs get.
type Env struct {
	Mode EnvMode
	// Pass names variables to pass on in any mode. A final * matches the rest of a name.
	Pass []string
}

// EnvMode is where the environment comes from.
type EnvMode string

// The modes. The empty EnvMode is EnvMinimal. The login modes start the user's $SHELL to learn
// what it exports, and so act as EnvAll in a policy without host rules.
const (
	// EnvMinimal passes only what Env.Pass names.
	EnvMinimal EnvMode = "minimal"
	// EnvAll passes the calling process's environment.
	EnvAll EnvMode = "all"
	// EnvLogin passes what the login shell exports, as captured once for each Engine.
	EnvLogin EnvMode = "login"
	// EnvLoginFresh captures that again for each Shell.
	EnvLoginFresh EnvMode = "login-fresh"
	// EnvLoginMinimal is EnvAll with the login shell's PATH.
	EnvLoginMinimal EnvMode = "login-minimal"
)

// Passes reports whether e passes on the variable of this name.
func (e Env) Passes(name string) bool {
	return e.Mode != "" && e.Mode != EnvMinimal || namesVariable(e.Pass, name)
}

// Validate reports the first mistake in p. It also checks each host rule against its examples.
func (p Policy) Validate() error {
	for _, err := range []error{
		p.Profile.validate(), p.Confinement.validate(), p.Env.Mode.validate(), p.Limits.validate(),
		validateEach(p.Allow, validatePrefix), validateEach(p.Deny, validatePrefix),
		validateEach(p.Hidden, validatePattern), validateEach(p.Env.Pass, validateVariable),
		validateEach(p.Host, HostRule.validate),
	} {
		if err != nil {
			return err
		}
	}
	return nil
}

func validateEach[T any](list []T, validate func(T) error) error {
	for _, item := range list {
		if err := validate(item); err != nil {
			return err
		}
	}
	return nil
}

func (p Profile) validate() error { return oneOf("profile", p, ReadOnly, Overlay, Write) }

func (c Confinement) validate() error {
	return oneOf("confinement", c, ConfineAuto, ConfineRequired, ConfineBubblewrap, ConfineLandlock, ConfineOff)
}

func (m EnvMode) validate() error {
	return oneOf("environment mode", m, EnvMinimal, EnvAll, EnvLogin, EnvLoginFresh, EnvLoginMinimal)
}

func oneOf[T ~string](what string, value T, choices ...T) error {
	if value == "" || slices.Contains(choices, value) {
		return nil
	}
	names := make([]string, len(choices))
	for i, choice := range choices {
		names[i] = string(choice)
	}
	return fmt.Errorf("unknown %s %q: use one of %s", what, value, strings.Join(names, ", "))
}

func validatePrefix(prefix string) error {
	words := strings.Fields(prefix)
	switch {
	case len(words) == 0:
		return errors.New("an empty command: remove the entry")
	case strings.ContainsAny(words[0], "/*"):
		return fmt.Errorf("command %q: start it with a program's bare name, such as git", prefix)
	}
	return nil
}

func validatePattern(pattern string) error {
	if _, err := path.Match(pattern, ""); err != nil {
		return fmt.Errorf("hidden path %q: close each [ with a ], or put a backslash before it", pattern)
	}
	for name := range strings.SplitSeq(strings.Trim(pattern, "/"), "/") {
		if name == "" || name == "." || name == ".." || strings.Contains(name, "**") {
			return fmt.Errorf(`hidden path %q: leave out ".", ".." and "**"; a bare name such as .env matches at any depth`, pattern)
		}
	}
	return nil
}
