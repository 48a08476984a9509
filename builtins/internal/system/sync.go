package system

import "github.com/nacre-sh/nacre/internal/guest/command"

// syncFiles is the sync program.
type syncFiles struct{}

func (syncFiles) Declare(d *command.Decl) {
	d.Usage("[OPTION] [FILE]...", "Check that each FILE exists.")
	d.Flag("-d, -f, --data, --file-system", "have no effect")
	d.Note("The sandbox holds no write back, so there is nothing to wait for. The host's disk is not flushed.")
}

func (syncFiles) Run(p *command.Proc) error {
	for _, name := range p.Args {
		if _, err := p.Stat(name); err != nil {
			p.Errorf("error opening %s: %v", command.Quote(name), err)
		}
	}
	return nil
}
