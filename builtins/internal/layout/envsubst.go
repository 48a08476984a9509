package layout

import (
	"iter"
	"strings"

	"github.com/nacre-sh/nacre/builtins/internal/ascii"
	"github.com/nacre-sh/nacre/internal/guest/command"
)

// envsubst fills environment variables into a template.
type envsubst struct{ list bool }

func (c *envsubst) Declare(d *command.Decl) {
	d.Usage("[OPTION] [SHELL-FORMAT]", "Copy the input, with each $NAME and ${NAME}, or each that SHELL-FORMAT has, replaced by its value.")
	d.Flag("-v, --variables", "only list the variables in SHELL-FORMAT").On(&c.list)
}

func (c *envsubst) Run(p *command.Proc) error {
	if len(p.Args) > 1 {
		return command.Exitf(1, "too many arguments")
	}
	if c.list && len(p.Args) == 0 {
		return command.Exitf(1, "missing arguments")
	}
	chosen := map[string]bool{}
	for _, name := range templateParts(strings.Join(p.Args, "")) {
		if chosen[name] = true; c.list && name != "" {
			p.Out.WriteString(name + "\n")
		}
	}
	if c.list {
		return nil
	}
	for in := range p.InputsFrom(nil) {
		for lines := in.Lines('\n'); len(lines) > 0; lines = in.Lines('\n') {
			for text, name := range templateParts(string(lines)) {
				if name != "" && (len(p.Args) == 0 || chosen[name]) {
					text = p.Getenv(name)
				}
				p.Out.WriteString(text)
			}
		}
	}
	return nil
}

// templateParts yields the pieces of text, each with the name of the variable that it refers to, if any.
func templateParts(text string) iter.Seq2[string, string] {
	return func(yield func(string, string) bool) {
		for text != "" {
			name, size := leadingReference(text)
			if name == "" {
				plain, _, _ := strings.Cut(text[1:], "$")
				size = 1 + len(plain)
			}
			if !yield(text[:size], name) {
				return
			}
			text = text[size:]
		}
	}
}

func leadingReference(text string) (name string, size int) {
	rest, found := strings.CutPrefix(text, "$")
	rest, braced := strings.CutPrefix(rest, "{")
	n := 0
	for found && n < len(rest) && (rest[n] == '_' || rest[n]|0x20 >= 'a' && rest[n]|0x20 <= 'z' || n > 0 && ascii.IsDigit(rest[n])) {
		n++
	}
	switch {
	case !braced:
		return rest[:n], n + len("$")
	case strings.HasPrefix(rest[n:], "}"):
		return rest[:n], n + len("${}")
	}
	return "", 0
}
