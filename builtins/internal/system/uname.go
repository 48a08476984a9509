package system

import (
	"strings"

	"github.com/nacre-sh/nacre/internal/abi"
	"github.com/nacre-sh/nacre/internal/guest/command"
)

// uname describes the system that the sandbox imitates.
type uname struct {
	all    bool
	wanted [len(unameFacts)]bool
}

const (
	machine = "wasm32"
	unknown = "unknown"
)

var unameFacts = [...]struct{ flag, what, value string }{
	{"-s, --kernel-name", "the kernel's name (the default)", "Linux"},
	{"-n, --nodename", "the sandbox's name", abi.HostName},
	{"-r, --kernel-release", "the kernel's release", "6.1.0-nacre"},
	{"-v, --kernel-version", "the kernel's version", "#1"},
	{"-m, --machine", "the kind of machine", machine},
	{"-p, --processor", "the kind of processor", unknown},
	{"-i, --hardware-platform", "the platform", unknown},
	{"-o, --operating-system", "the operating system", "GNU/Linux"},
}

func (c *uname) Declare(d *command.Decl) {
	d.Usage("[OPTION]...", "Describe the system.")
	d.Flag("-a, --all", "all that is known").On(&c.all)
	for i, fact := range &unameFacts {
		d.Flag(fact.flag, fact.what).On(&c.wanted[i])
	}
	d.Note("The answers are the same on every host: a Linux system on wasm32.")
}

func (c *uname) Run(p *command.Proc) error {
	if err := allowOperands(p, 0); err != nil {
		return err
	}
	var facts []string
	for i, fact := range &unameFacts {
		if c.all && fact.value != unknown || !c.all && c.wanted[i] {
			facts = append(facts, fact.value)
		}
	}
	if facts == nil {
		facts = []string{unameFacts[0].value}
	}
	p.Out.WriteString(strings.Join(facts, " ") + "\n")
	return nil
}
