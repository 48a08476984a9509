package command

import "strings"

// Help returns what the command prints for --help.
func (s Spec) Help() string {
	d := new(scratch).newDecl()
	s.New().Declare(d)
	return d.help(s.Name)
}

func (d *Decl) help(name string) string {
	const column = 32
	var b strings.Builder
	b.WriteString(strings.TrimSpace("Usage: "+name+" "+d.synopsis) + "\n" + d.summary + "\n")
	if len(d.flags) > 0 {
		b.WriteByte('\n')
	}
	for _, f := range d.flags {
		left := "  " + f.spelling
		if strings.HasPrefix(f.spelling, "--") {
			left = "    " + left
		}
		b.WriteString(left)
		if len(left) > column-2 {
			b.WriteByte('\n')
			left = ""
		}
		b.WriteString(strings.Repeat(" ", column-len(left)))
		if f.wayRound != "" {
			b.WriteString("not supported; " + f.wayRound + "\n")
		} else {
			b.WriteString(f.help + "\n")
		}
	}
	for _, note := range d.notes {
		b.WriteString("\n" + note + "\n")
	}
	return b.String()
}
