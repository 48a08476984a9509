package compare

import (
	"slices"

	"github.com/nacre-sh/nacre/internal/guest/command"
)

// sdiffCommand is diff -y, with other letters for its options.
type sdiffCommand struct{ options []string }

func (c *sdiffCommand) Declare(d *command.Decl) {
	d.Usage("[OPTION]... FILE1 FILE2", "Print two files side by side, as diff -y does.")
	d.FailureStatus(statusTrouble)
	for _, flag := range [...]struct{ short, long, value, help string }{
		{"-w", "--width", "=NUM", "print at most NUM (130) columns"},
		{"-l", "--left-column", "", "print common lines on the left only"},
		{"-s", "--suppress-common-lines", "", "do not print common lines"},
		{"-t", "--expand-tabs", "", "print spaces for tabs"},
		{"-i", "--ignore-case", "", "ignore the case of ASCII letters"},
		{"-E", "--ignore-tab-expansion", "", "let a tab equal the spaces that it stands for"},
		{"-Z", "--ignore-trailing-space", "", "ignore white space at the end of a line"},
		{"-b", "--ignore-space-change", "", "ignore the amount of white space"},
		{"-W", "--ignore-all-space", "", "ignore all white space"},
		{"-B", "--ignore-blank-lines", "", "ignore changes made of blank lines alone"},
		{"-I", "--ignore-matching-lines", "=RE", "ignore changes in which every line matches RE"},
		{"-a", "--text", "", "compare binary files by line too"},
		{"-d", "--minimal", "", "find the fewest changes, however slowly"},
	} {
		d.Flag(flag.short+", "+flag.long+flag.value, flag.help).Func(func(value string) error {
			if c.options = append(c.options, flag.long); flag.value != "" {
				c.options = append(c.options, value)
			}
			return nil
		})
	}
	d.Flag("-o, --output=FILE", "").Unsupported("merge with diff3 -m or patch")
}

func (c *sdiffCommand) Run(p *command.Proc) error {
	if err := checkOperands(p, 2, 2); err != nil {
		return err
	}
	p.Name = "diff"
	return p.Invoke(new(diffCommand), slices.Concat(c.options, []string{"-y", "--"}, p.Args))
}
