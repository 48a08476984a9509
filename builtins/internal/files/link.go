package files

import "github.com/nacre-sh/nacre/internal/guest/command"

// link makes one hard link.
type link struct{}

func (link) Declare(d *command.Decl) { d.Usage("FILE1 FILE2", "Make FILE2 a hard link to FILE1.") }

func (link) Run(p *command.Proc) error {
	if err := checkOperands(p, 2, 2); err != nil {
		return err
	}
	succeeded(p, p.Link(p.Args[0], p.Args[1]), "cannot create link "+quote(p.Args[1])+" to", p.Args[0])
	return nil
}
