package tool

import (
	"slices"
	"strings"

	"github.com/nacre-sh/nacre/interp/tool/internal/schema"
	"github.com/nacre-sh/nacre/policy"
)

// annotations returns those of a tool that runs commands. What the embedder's own commands do is
// not known, so they count as the worst.
func (s *Set) annotations() Annotations {
	p := &s.inside.Policy
	unknown := len(s.inside.Commands) > 0
	unconfined := len(p.Host) > 0 && slices.Contains([]policy.Confinement{"", policy.ConfineAuto, policy.ConfineOff}, p.Confinement)
	grantsWrites := slices.ContainsFunc(p.Host, func(r policy.HostRule) bool { return len(r.Write) > 0 })
	changes := unknown || unconfined || grantsWrites || s.hasNetwork() || p.Profile == policy.Write
	if r := s.config.Restrict; r != nil && r.ReadOnly && len(r.Prefixes) == 0 && !unknown {
		return Annotations{ReadOnly: true}
	}
	return Annotations{ReadOnly: !changes && p.Profile != policy.Overlay, Destructive: changes, OpenWorld: unknown || unconfined || s.hasNetwork()}
}

func (s *Set) hasNetwork() bool {
	return slices.ContainsFunc(s.inside.Policy.Host, func(r policy.HostRule) bool { return r.Network })
}

// isPlain reports whether a call is limited to one plain command.
func (s *Set) isPlain() bool { return s.config.Restrict != nil || s.inside.Policy.SingleCommand }

// describe returns a tool's description: its own lines, around what the sandbox can do.
func (s *Set) describe(summary string, advice ...string) string {
	syntax := ""
	if s.isPlain() {
		syntax = "Send one plain command: no pipes, redirections, chains, variables, globs or substitutions. Put special characters in single quotes."
	}
	return joinLines(append([]string{summary, s.describeFiles(), syntax, s.describeCommands()}, advice...)...)
}

func (s *Set) describeFiles() string {
	sentences := []string{"The workspace is " + s.workspace() + "."}
	if r := s.config.Restrict; r != nil && r.ReadOnly {
		return sentences[0] + " This tool only reads."
	}
	for _, m := range s.inside.Mounts {
		name := m.Path
		if name == s.workspace() {
			name = "it"
		}
		switch profile := s.inside.Policy.Profile; {
		case profile == policy.Write && !m.ReadOnly:
			sentences = append(sentences, "Writes to "+name+" are real.")
		case profile == policy.Overlay && !m.ReadOnly:
			sentences = append(sentences, "Writes to "+name+" go to an overlay: later commands see them, but the real files do not change.")
		default:
			sentences = append(sentences, "Writes to "+name+" fail, since it is read-only.")
		}
	}
	sentences = append(sentences, "/tmp and $HOME are private and writable.")
	if len(s.inside.Policy.Host) == 0 {
		sentences = append(sentences, "The machine's other files are out of reach.")
	} else if s.inside.Policy.Profile == policy.Overlay {
		sentences = append(sentences, "Once the overlay has a change, programs of the host are refused.")
	}
	return strings.Join(sentences, " ")
}

func (s *Set) describeCommands() string {
	p := &s.inside.Policy
	lines := []string{"Built-in commands, besides bash's own: " + strings.Join(s.inside.Builtins, " ") + ".", s.describeHost()}
	if len(s.inside.Commands) > 0 {
		lines = append(lines, "Further commands: "+strings.Join(s.inside.Commands, " ")+".")
	}
	if r := s.config.Restrict; r != nil {
		lines = []string{"Only commands that start with one of these run: " + strings.Join(r.prefixes(), ", ") + "."}
	} else if len(p.Allow) > 0 {
		lines = []string{"Only commands that start with one of these run: " + strings.Join(p.Allow, ", ") + "."}
	}
	if len(p.Deny) > 0 {
		lines = append(lines, "Refused: "+strings.Join(p.Deny, ", ")+".")
	}
	return joinLines(lines...)
}

func (s *Set) describeHost() string {
	var programs []string
	for _, rule := range s.inside.Policy.Host {
		text := rule.Program
		if text == policy.AnyProgram {
			text = "any that is installed"
		}
		var terms []string
		if len(rule.Subcommands) > 0 {
			terms = append(terms, "only "+strings.Join(rule.Subcommands, ", "))
		}
		if len(rule.Flags) > 0 {
			terms = append(terms, "flags "+strings.Join(rule.Flags, ", "))
		}
		if rule.Network {
			terms = append(terms, "with the network")
		}
		if rule.Ask {
			terms = append(terms, "needs approval")
		}
		if len(terms) > 0 {
			text += " (" + strings.Join(terms, "; ") + ")"
		}
		programs = append(programs, text)
	}
	git := " The built-in git only reads."
	switch {
	case len(programs) == 0:
		return "No other program exists here, so no python, node or compiler, and there is no network." + git
	case s.hasRule("git"):
		git = ""
	}
	text := "Programs of the host: " + strings.Join(programs, ", ") + "."
	if !s.hasRule(policy.AnyProgram) {
		text += " No others run."
	}
	if !s.hasNetwork() {
		text += " The policy does not grant the network."
	}
	return text + git
}

func (s *Set) hasRule(program string) bool {
	return slices.ContainsFunc(s.inside.Policy.Host, func(r policy.HostRule) bool { return r.Program == program })
}

const afreshAdvice = "Each call starts a new shell: files last, variables and the directory do not."

// advice tells a model how to use a conversation's bash tool. background is the name of that field, if it works.
func (v *conversation) advice(background string) []string {
	lines := []string{"Set cwd to run one command elsewhere."}
	if !v.isPlain() {
		lines = []string{
			"Variables, functions and the directory last from call to call. To run one command elsewhere, set cwd in place of cd.",
			"Standard error is merged in and long output is cut for you, so do not add 2>&1 or pipe into head or tail just to shape it.",
		}
	}
	if !v.config.NoArtifacts {
		lines = append(lines, "Output that is cut is kept, and its reference works as a file name: grep -n error artifact://0.")
	}
	if schemes := sortedKeys(v.config.Schemes); len(schemes) > 0 {
		lines = append(lines, "URIs that start with "+strings.Join(schemes, "://, ")+":// work as file names.")
	}
	if background != "" {
		lines = append(lines, "For a slow command, set "+background+". Then poll it with the job tool; do not sleep.")
	}
	if v.config.FoldAfter > 0 {
		lines = append(lines, "A command still running after "+v.config.FoldAfter.String()+" becomes a background job. Poll it with the job tool; do not sleep.")
	}
	return lines
}

// fields returns the schema's fields that both conversations have.
func (v *conversation) fields() []schema.Field {
	fields := []schema.Field{
		schema.String("command", "The bash command.").Required(),
		schema.String("cwd", "The directory for this command alone."),
	}
	about := "Variables for this command alone. Values are never parsed, so they need no quoting."
	if r := v.config.Restrict; r != nil {
		if len(r.Vars) == 0 {
			return fields
		}
		for _, name := range sortedKeys(r.Vars) {
			about += " " + name + " may be set with the arguments: " + strings.Join(r.Vars[name], " ") + "."
		}
	}
	return append(fields, schema.Variables("env", about))
}

// jobTool describes the job tool.
func (v *conversation) jobTool(isOpen bool) Tool {
	delivery := "A job's result is delivered once, by the first poll after it ends."
	if v.config.Notify != nil {
		delivery = "A job's result is delivered once: by a poll that is waiting, or else as a notification."
	}
	return Tool{
		Name:        "job",
		Description: "Wait for, look at or cancel background jobs of the bash tool. " + delivery,
		InputSchema: schema.Object(isOpen,
			schema.Strings("poll", "Job ids. Returns when the first of them ends, or after 30 seconds."),
			schema.Strings("cancel", "Job ids to stop."),
			schema.Strings("tail", "Job ids whose latest output to show, without waiting."),
			schema.Bool("list", "List every job."),
		),
		Annotations: Annotations{ReadOnly: v.annotations().ReadOnly, Destructive: v.annotations().Destructive},
	}
}
