package files

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/nacre-sh/nacre/builtins/internal/files/pathname"
	"github.com/nacre-sh/nacre/internal/abi"
	"github.com/nacre-sh/nacre/internal/guest/command"
)

// mktemp makes a file or directory with a new name.
type mktemp struct {
	directory, dryRun, quiet    bool
	inDir, plainName, hasSuffix bool
	dir, suffix                 string
}

func (c *mktemp) Declare(d *command.Decl) {
	d.Usage("[OPTION]... [TEMPLATE]", "Make a file whose name is TEMPLATE with its last run of X replaced, and print the name.")
	d.Flag("-d, --directory", "make a directory").On(&c.directory)
	d.Flag("-u, --dry-run", "only print a name").On(&c.dryRun)
	d.Flag("-q, --quiet", "fail without a message").On(&c.quiet)
	d.Flag("--suffix=SUFFIX", "add SUFFIX to TEMPLATE").String(&c.suffix).On(&c.hasSuffix)
	d.Flag("-p DIR", "make it in DIR").String(&c.dir).On(&c.inDir)
	d.Flag("--tmpdir[=DIR]", "the same; DIR is otherwise $TMPDIR or /tmp").String(&c.dir).On(&c.inDir)
	d.Flag("-t", "make it in $TMPDIR, DIR or /tmp; TEMPLATE may have no slash").On(&c.plainName).On(&c.inDir)
	d.Note("Without TEMPLATE, it is tmp.XXXXXXXXXX and --tmpdir applies.")
}

func (c *mktemp) Run(p *command.Proc) error {
	template, err := c.template(p)
	if err != nil {
		return err
	}
	prefix := strings.TrimRight(template[:len(template)-len(c.suffix)], "X")
	const attempts = 10000
	for range attempts {
		name := prefix + p.RandomLetters(len(template)-len(prefix)-len(c.suffix)) + c.suffix
		if err = c.create(p, name); err == nil {
			p.Out.WriteString(name + "\n")
			return nil
		} else if err != abi.EEXIST {
			break
		}
	}
	switch {
	case c.quiet:
		return command.Exit(1)
	case c.directory:
		return fmt.Errorf("failed to create directory via template %s: %w", command.QuoteValue(template), err)
	}
	return fmt.Errorf("failed to create file via template %s: %w", command.QuoteValue(template), err)
}

// template returns the whole template, and leaves in c.suffix what follows its last X.
func (c *mktemp) template(p *command.Proc) (string, error) {
	template := "tmp.XXXXXXXXXX"
	switch len(p.Args) {
	case 0:
		c.inDir = true
	case 1:
		template = p.Args[0]
	default:
		return "", command.Usagef("too many templates")
	}
	if c.hasSuffix {
		if !strings.HasSuffix(template, "X") {
			return "", fmt.Errorf("with --suffix, template %s must end in X", command.QuoteValue(template))
		}
		template += c.suffix
	} else if i := strings.LastIndexByte(template, 'X'); i >= 0 {
		c.suffix = template[i+1:]
	}
	switch shown := command.QuoteValue(template); {
	case strings.Contains(c.suffix, "/"):
		return "", fmt.Errorf("invalid suffix %s, contains directory separator", command.QuoteValue(c.suffix))
	case !strings.HasSuffix(template, "XXX"+c.suffix):
		return "", errors.New("too few X's in template " + shown)
	case !c.inDir:
		return template, nil
	case c.plainName && strings.Contains(template, "/"):
		return "", fmt.Errorf("invalid template, %s, contains directory separator", shown)
	case c.plainName:
		return pathname.Join(cmp.Or(p.Getenv("TMPDIR"), c.dir, abi.TempDir), template), nil
	case template[0] == '/':
		return "", fmt.Errorf("invalid template, %s; with --tmpdir, it may not be absolute", shown)
	}
	return pathname.Join(cmp.Or(c.dir, p.Getenv("TMPDIR"), abi.TempDir), template), nil
}

func (c *mktemp) create(p *command.Proc, name string) error {
	switch {
	case c.dryRun:
		_, err := p.Lstat(name)
		if err == abi.ENOENT {
			return nil
		}
		return cmp.Or[error](err, abi.EEXIST)
	case c.directory:
		return p.Mkdir(name, 0o700)
	}
	_, err := p.Open(name, abi.OpenWrite|abi.OpenCreate|abi.OpenExclusive, 0o600)
	return err
}
