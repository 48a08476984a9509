package layout

import (
	"bytes"
	"slices"
	"unicode/utf8"

	"github.com/nacre-sh/nacre/internal/guest/command"
)

// rev reverses the characters of each line.
type rev struct{}

func (*rev) Declare(d *command.Decl) {
	d.Usage("[FILE]...", "Print each line with its characters in reverse order.")
	d.Note("A byte that is not part of a character counts as one, where util-linux's rev stops with an error. " +
		`"-" is standard input.`)
}

func (*rev) Run(p *command.Proc) error {
	multibyte, names := p.UTF8(), p.Args
	if len(names) == 0 {
		names = []string{"-"}
	}
	for _, name := range names {
		in, err := p.OpenInput(name)
		if err != nil {
			p.Errorf("cannot open %s: %v", name, err)
			continue
		}
		number := 0
		for line := in.Line('\n'); len(line) > 0; line = in.Line('\n') {
			reverseCharacters(bytes.TrimSuffix(line, []byte("\n")), multibyte)
			p.Out.Write(line)
			number++
		}
		if in.Err() != nil {
			p.Errorf("%s: %d: %v", name, number, in.Err())
		}
		in.Close()
	}
	return nil
}

func reverseCharacters(b []byte, multibyte bool) {
	for i := 0; multibyte && i < len(b); i++ {
		if b[i] >= utf8.RuneSelf {
			_, size := utf8.DecodeRune(b[i:])
			slices.Reverse(b[i : i+size])
			i += size - 1
		}
	}
	slices.Reverse(b)
}
