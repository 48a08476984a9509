// Package compare holds the commands that compare files, and patch.
package compare

import "github.com/nacre-sh/nacre/internal/guest/command"

// Commands lists the family.
func Commands() []command.Spec {
	return []command.Spec{
		command.Define[cmpCommand]("cmp"),
		command.Define[diffCommand]("diff"),
		command.Define[diff3Command]("diff3"),
		command.Define[patchCommand]("patch"),
		command.Define[sdiffCommand]("sdiff"),
	}
}

// The statuses of all these commands, beside 0.
const (
	statusDiffers = 1 // or for patch, some hunk failed
	statusTrouble = 2
)

// declareVersion adds the -v that these commands have, beside the usual --version.
func declareVersion(d *command.Decl, wanted *bool) { d.Flag("-v", "print the version").On(wanted) }

func printVersion(p *command.Proc) error {
	p.PrintVersion()
	return nil
}

// checkOperands words the errors of diff and cmp for too few operands or too many.
func checkOperands(p *command.Proc, least, most int) error {
	switch n := len(p.Args); {
	case n < least:
		last := p.Name
		if n > 0 {
			last = p.Args[n-1]
		}
		return usageError(p.Name, "missing operand after '"+last+"'")
	case n > most:
		return usageError(p.Name, "extra operand '"+p.Args[most]+"'")
	}
	return nil
}

// usageError differs from the framework's: these commands put their name before the hint too.
func usageError(name, message string) error {
	return command.Exitf(statusTrouble, "%s\n%s: Try '%[2]s --help' for more information.", message, name)
}
