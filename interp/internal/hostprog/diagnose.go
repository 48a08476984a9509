package hostprog

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/nacre-sh/nacre/internal/host"
	"github.com/nacre-sh/nacre/internal/wiring"
	"github.com/nacre-sh/nacre/policy"
)

// runsAnything lists programs whose arguments can make them run any other.
var runsAnything = strings.Fields(`sh bash dash zsh ksh fish env xargs timeout nohup nice sudo doas find awk gawk sed tar git ssh
	python pypy pytest pip uv poetry node deno bun npm npx pnpm yarn perl ruby php lua go cargo make cmake java mvn gradle docker`)

// family returns a program's name without its version.
func family(program string) string { return strings.TrimRight(program, "0123456789.") }

// Report is the state of a Shell's host rules.
type Report struct{ Facts, Warnings, Errors []string }

// Diagnose reports what the rules resolve to, and where they hold less than they seem to.
func (ps *Programs) Diagnose() (r Report) {
	backend, err := ps.Backend()
	if err != nil {
		r.Errors = append(r.Errors, err.Error())
		return r
	}
	r.Facts = append(r.Facts, "confinement: "+string(backend))
	r.Warnings = ps.weaknesses(backend)
	for i := range ps.policy.Host {
		rule := &ps.policy.Host[i]
		file := ps.pinned[rule]
		if rule.Program == policy.AnyProgram {
			file = "any program of the host"
		}
		if err := ps.Check(rule, file); err != nil {
			r.Errors = append(r.Errors, rule.Program+": "+err.Error())
			continue
		}
		r.Facts = append(r.Facts, rule.Program+": "+file)
		if name := family(rule.Program); name == policy.AnyProgram || slices.Contains(runsAnything, name) {
			r.Warnings = append(r.Warnings, fmt.Sprintf(
				"%s: this rule amounts to allowing anything, since it runs code that a script can write; only the confinement bounds it", rule.Program))
		}
	}
	return r
}

func (ps *Programs) weaknesses(backend host.Backend) (warnings []string) {
	if chosen := cmp.Or(ps.policy.Confinement, policy.ConfineAuto); backend != host.Bubblewrap &&
		(chosen == policy.ConfineAuto || chosen == policy.ConfineRequired) {
		warnings = append(warnings, fmt.Sprintf("bubblewrap is not in use: %v", wiring.ProbeBackend(host.Bubblewrap)))
	}
	switch backend {
	case host.Unconfined:
		warnings = append(warnings, "host programs are not confined: they have this user's files and network")
	case host.Landlock:
		warnings = append(warnings, "under Landlock a program can still stat and chmod files outside its mounts, and a daemon that calls setsid outlives its run; "+
			"before Landlock ABI 9, one with the network can also use any Unix socket of this user, such as Docker's")
	}
	if len(ps.policy.Hidden) == 0 {
		return warnings
	}
	if backend != host.Bubblewrap {
		return append(warnings, "hidden paths are not hidden from host programs; that needs bubblewrap")
	}
	return append(warnings, "a host program sees the names of hidden files, and can read what git has stored of them unless .git is hidden too")
}
