package tool

import (
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"
	"time"
)

// Dialect is a family of tools, with its own names, fields and defaults. See docs/dialects.md.
type Dialect string

// The dialects. The empty Dialect is Nacre.
const (
	Nacre Dialect = "nacre" // bash and job
	GJC   Dialect = "gjc"   // gajae-code's bash and job
	Skill Dialect = "skill" // scallopbot's bash
	Otto  Dialect = "otto"  // otto's shell
	Auggy Dialect = "auggy" // Auggy's shell_exec and run_script
)

// toolNames lists the tools that the dialect can have.
func (d Dialect) toolNames() []string {
	switch d {
	case Nacre, GJC:
		return []string{"bash", "job"}
	case Skill:
		return []string{"bash"}
	case Otto:
		return []string{"shell"}
	case Auggy:
		return []string{auggyExec, auggyScript}
	}
	return nil
}

// Trust is how far the party that drives the model is trusted.
type Trust string

// The levels of trust. The empty Trust is TrustCreator.
const (
	TrustCreator Trust = "creator"
	TrustAgent   Trust = "agent"
	TrustPublic  Trust = "public"
)

// Config configures a Set. The zero value gives nacre's own dialect. Nothing in it widens what the
// Shell's policy allows, except for Scripts, and the policy's limits cap those here.
type Config struct {
	Dialect Dialect

	// Trust is the caller's level, and Access what each level may use. TrustAgent and TrustPublic get no
	// tool unless Access has an entry for them.
	Trust  Trust
	Access map[Trust]Access
	// Approve decides on each call of a tool that needs approval. Without it, such a call is refused.
	Approve func(context.Context, Call) bool
	// CallsPerTurn bounds the calls with one [Call.Turn]. The default is 10 for Auggy, and else no bound.
	CallsPerTurn int

	// Dir is the workspace of the dialects that start each call afresh: a path in the sandbox, which
	// may be relative to the Shell's first directory and by default is that.
	Dir string
	// Env adds variables to every call.
	Env map[string]string
	// Timeout replaces the dialect's, for a call that gives none.
	Timeout time.Duration
	// HeadBytes and TailBytes are how much of the output's start and end Nacre and GJC show, and
	// HeadBytes how much Auggy does. Zero is the dialect's default.
	HeadBytes, TailBytes int

	// Scripts are what Auggy's run_script offers. The other dialects have no such tool.
	Scripts []Script

	// The rest is for Nacre and GJC.

	// Restrict, if it is set, accepts only one plain command from a list.
	Restrict *Restriction
	// Schemes maps the scheme of an internal URI to its directory in the sandbox. The schemes agent,
	// rule and local are in $HOME/.nacre unless they are here, and artifact always is.
	Schemes map[string]string
	// NoArtifacts stores no output, so what is cut is lost.
	NoArtifacts bool
	// NoMinimizer leaves the output of test runners and linters as it is.
	NoMinimizer bool
	// Async offers GJC's async field. Nacre always offers background.
	Async bool
	// FoldAfter, if it is set, turns a call that has run for so long into a background job.
	FoldAfter time.Duration
	// Notify, if it is set, delivers the result of each job that ends while no call waits for it.
	// Without it, a poll does. Calls may overlap, and must not call [Set.Close].
	Notify func(Job)
}

// Access limits one level of trust. Both lists hold names of the dialect's tools.
type Access struct {
	// Hidden tools are neither listed nor callable.
	Hidden []string
	// NeedApproval lists the tools whose every call [Config.Approve] must accept.
	NeedApproval []string
}

// Script is one that the operator wrote, and that a model runs by name. The policy's Allow, Deny and
// SingleCommand do not bind it; its profile, host rules, limits and accident guard do.
type Script struct {
	Name, Description, Command string
	// Dir and Timeout replace the Config's. Dir may be relative to that one.
	Dir     string
	Timeout time.Duration
}

// Restriction narrows the bash tool to one plain command, as [policy.Policy.SingleCommand] does.
type Restriction struct {
	// Prefixes are what a command may begin with, in whole words: "git log".
	Prefixes []string
	// ReadOnly also refuses a terminal, variables, and the flags that write or start programs.
	// Its default Prefixes are grep, rg, tree, ls, pwd, wc, du, file and stat.
	ReadOnly bool
	// Vars names the only variables that a call may set, each with the arguments that the command
	// must then have, side by side.
	Vars map[string][]string
}

// checkAccess refuses the name of a tool that the dialect lacks, since the one meant would stay open.
func (c *Config) checkAccess() error {
	known := c.Dialect.toolNames()
	if known == nil {
		return fmt.Errorf("unknown dialect %q: use nacre, gjc, skill, otto or auggy", c.Dialect)
	}
	for _, trust := range append(sortedKeys(c.Access), c.Trust) {
		if !slices.Contains([]Trust{TrustCreator, TrustAgent, TrustPublic}, trust) {
			return fmt.Errorf("unknown trust level %q: use creator, agent or public", trust)
		}
		for _, name := range slices.Concat(c.Access[trust].Hidden, c.Access[trust].NeedApproval) {
			if !slices.Contains(known, name) {
				return fmt.Errorf("trust level %s: the dialect %s has no tool %q: name one of %s, or use that tool's dialect",
					trust, c.Dialect, name, strings.Join(known, ", "))
			}
		}
	}
	return nil
}

func (c *Config) check() error {
	if err := c.checkAccess(); err != nil {
		return err
	}
	for scheme, dir := range c.Schemes {
		if scheme == "" || scheme == artifactScheme || strings.Trim(scheme, "abcdefghijklmnopqrstuvwxyz0123456789+-.") != "" || !path.IsAbs(dir) {
			return fmt.Errorf("scheme %q: give a name in lower case other than artifact, and an absolute path in the sandbox", scheme)
		}
	}
	for i, script := range c.Scripts {
		taken := slices.ContainsFunc(c.Scripts[:i], func(s Script) bool { return s.Name == script.Name })
		if script.Name == "" || script.Command == "" || taken || script.Timeout < 0 {
			return fmt.Errorf("script %d (%q): give it a name of its own, a command, and no negative timeout", i+1, script.Name)
		}
	}
	switch r := c.Restrict; {
	case min(c.CallsPerTurn, c.HeadBytes, c.TailBytes) < 0 || min(c.Timeout, c.FoldAfter) < 0:
		return errors.New("a count or a time is negative: give a positive one, or zero for the default")
	case r == nil:
	case c.Dialect != Nacre && c.Dialect != GJC:
		return fmt.Errorf("the dialect %s has no restricted form: use the policy's allow and single_command", c.Dialect)
	case !r.ReadOnly && len(r.Prefixes) == 0, slices.ContainsFunc(r.Prefixes, isBlank):
		return errors.New(`the restricted form lacks a prefix, or has an empty one: give some, such as "git log"`)
	case r.ReadOnly && len(r.Vars) > 0:
		return errors.New("the read-only form accepts no variables: remove them")
	}
	return nil
}

func isBlank(text string) bool { return strings.TrimSpace(text) == "" }
