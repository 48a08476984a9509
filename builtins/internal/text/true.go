package text

import "github.com/nacre-sh/nacre/internal/guest/command"

// succeed is the true program.
type succeed struct{}

func (*succeed) Declare(d *command.Decl) {
	d.Usage("[ARGUMENT]...", "Exit with 0.")
	d.Raw()
}

func (*succeed) Run(*command.Proc) error { return nil }

// fail is the false program.
type fail struct{}

func (*fail) Declare(d *command.Decl) {
	d.Usage("[ARGUMENT]...", "Exit with 1.")
	d.Raw()
}

func (*fail) Run(*command.Proc) error { return command.Exit(1) }
