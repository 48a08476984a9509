package archive

import (
	"slices"
	"strings"

	"github.com/nacre-sh/nacre/internal/abi"
	"github.com/nacre-sh/nacre/internal/guest/command"
)

// zgrep runs grep on each input, through gzip.
type zgrep struct {
	options, files    []string
	hasPattern, named bool // named says that an option settles whether names are printed
}

func (c *zgrep) Declare(d *command.Decl) {
	d.Usage("[OPTION]... [-e] PATTERN [FILE]...", "Search FILEs that may be compressed with gzip.")
	d.Note("The options are grep's, but for those that walk directories or use NUL as a separator.")
	d.FailureStatus(2)
	d.Raw()
}

func (c *zgrep) parse(args []string) error {
	for len(args) > 0 {
		arg := args[0]
		switch args = args[1:]; {
		case arg == "--":
			c.files, args = append(c.files, args...), nil
		case len(arg) < 2 || arg[0] != '-':
			c.files = append(c.files, arg)
		default:
			wantsValue, err := c.note(arg)
			if err != nil {
				return err
			}
			if c.options = append(c.options, arg); wantsValue && len(args) > 0 {
				c.options, args = append(c.options, args[0]), args[1:]
			}
		}
	}
	return nil
}

// note learns what it must from one of grep's options, and reports whether the next argument is its value.
func (c *zgrep) note(option string) (wantsValue bool, err error) {
	letters, attached := option[1:], false
	if option[1] == '-' {
		var name string
		name, _, attached = strings.Cut(option[2:], "=")
		letters = shortForGrep(name)
	}
	for i, letter := range letters {
		switch {
		case strings.ContainsRune("drRzZ", letter):
			return false, command.Exitf(2, "%s: option not supported", option)
		case letter == 'h' || letter == 'H':
			c.named = true
		case strings.ContainsRune("efABCDm", letter):
			c.hasPattern = c.hasPattern || letter == 'e' || letter == 'f'
			return !attached && i == len(letters)-1, nil
		}
	}
	return false, nil
}

// shortForGrep returns a letter that zgrep treats as it does a long option.
func shortForGrep(name string) string {
	switch name {
	case "regexp", "file":
		return "e"
	case "after-context", "before-context", "context", "max-count", "binary-files", "devices", "label":
		return "m"
	case "no-filename", "with-filename":
		return "h"
	case "recursive", "dereference-recursive", "directories", "include", "exclude", "exclude-from", "exclude-dir", "null", "null-data":
		return "r"
	}
	return ""
}

func (c *zgrep) Run(p *command.Proc) error {
	if err := c.parse(p.Args); err != nil {
		return err
	}
	if !c.hasPattern {
		if len(c.files) == 0 {
			return command.Exitf(2, "missing pattern; try `zgrep --help' for help")
		}
		c.options, c.files = append(c.options, "-e", c.files[0]), c.files[1:]
	}
	if len(c.files) == 0 {
		c.files = []string{"-"}
	}
	if len(c.files) > 1 && !c.named {
		c.options = slices.Insert(c.options, 0, "-H")
	}
	p.Status = 1
	for _, name := range c.files {
		status, err := c.search(p, name)
		switch {
		case err != nil:
			return err
		case status >= abi.ExitRefused:
			return command.Exit(status)
		case status > 1 || status == 0 && p.Status == 1:
			p.Status = status
		}
	}
	return nil
}

func (c *zgrep) search(p *command.Proc, name string) (status int, err error) {
	r, w, err := p.Pipe()
	if err != nil {
		return 0, err
	}
	gzip, err := p.Spawn(&abi.Command{Args: []string{"gzip", "-cdfq", "--", name}, Env: p.Env, Files: []abi.Redirect{{To: abi.Stdout, From: w}}})
	p.Close(w)
	if err != nil {
		return 0, err
	}
	grep := slices.Concat([]string{"grep", "--label=" + name}, c.options)
	searched, err := p.RunChild(&abi.Command{Args: grep, Env: p.Env, Files: []abi.Redirect{{To: abi.Stdin, From: r}}})
	p.Close(r)
	if err != nil {
		return 0, err
	}
	_, unpacked, err := p.Wait(gzip, 0)
	if !slices.Contains([]int{0, gzipWarning, abi.ExitBrokenPipe}, unpacked.Code) {
		return max(searched.Code, 2), err
	}
	return searched.Code, err
}
