package files

import "github.com/nacre-sh/nacre/internal/guest/command"

// unlink removes one name.
type unlink struct{}

func (unlink) Declare(d *command.Decl) {
	d.Usage("FILE", "Remove FILE, which must not be a directory.")
}

func (unlink) Run(p *command.Proc) error {
	if err := checkOperands(p, 1, 1); err != nil {
		return err
	}
	succeeded(p, p.Unlink(p.Args[0]), "cannot unlink", p.Args[0])
	return nil
}
