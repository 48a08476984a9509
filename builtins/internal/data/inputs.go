package data

import (
	"bytes"
	"io"

	"github.com/nacre-sh/nacre/builtins/internal/data/value"
	"github.com/nacre-sh/nacre/internal/guest/command"
)

// parseError is a fault in JSON input.
type parseError struct{ error }

// textInputs reads jq's files, as one text.
type textInputs struct {
	// raw reads lines, and whole all the text at once, as strings and not as JSON.
	raw, whole bool
	decoder    *value.Decoder
	// failed says that some file could not be read.
	failed bool

	p       *command.Proc
	files   []string
	current *command.Reader
	name    string
	ended   bool
	// rawLines counts the current file's lines when they are raw; linesBefore the decoder's in the earlier files.
	rawLines, linesBefore int
}

func newTextInputs(p *command.Proc, files []string, order *value.Order) *textInputs {
	if len(files) == 0 {
		files = []string{"-"}
	}
	in := &textInputs{p: p, files: files}
	in.decoder = value.NewDecoder(order, func() []byte { return in.read((*command.Reader).Chunk) })
	return in
}

func displayName(file string) string {
	if file == "-" {
		return "<stdin>"
	}
	return file
}

// read returns the next piece of the current file, or else of a later one. It is empty at the end of all.
func (in *textInputs) read(piece func(*command.Reader) []byte) []byte {
	for {
		if in.current != nil {
			if b := piece(in.current); len(b) > 0 {
				return b
			}
			in.check("read", in.current.Name, in.current.Err())
			in.current.Close()
			in.current = nil
		}
		if len(in.files) == 0 {
			return nil
		}
		file := in.files[0]
		in.files, in.name, in.rawLines, in.linesBefore = in.files[1:], displayName(file), 0, in.decoder.Lines()
		var err error
		in.current, err = in.p.OpenInput(file)
		in.check("open", file, err)
	}
}

func (in *textInputs) check(verb, file string, err error) {
	if err != nil {
		in.p.Warnf("error: Could not %s file %s: %v", verb, file, err)
		in.failed = true
	}
}

func (in *textInputs) Position() (name string, lines int) {
	return in.name, in.rawLines + in.decoder.Lines() - in.linesBefore
}

func (in *textInputs) Next() (value.Value, error) {
	if in.raw {
		return in.nextText()
	}
	for !in.ended {
		switch v, err := in.decoder.Next(); {
		case err == nil || err == io.EOF:
			return v, err
		case in.decoder.Sequence:
			in.p.WriteStderr("ignoring parse error: " + err.Error() + "\n")
		default:
			in.ended = true
			return nil, parseError{err}
		}
	}
	return nil, io.EOF
}

func (in *textInputs) nextText() (value.Value, error) {
	var text []byte
	for !in.ended {
		piece := in.read(func(r *command.Reader) []byte { return r.Line('\n') })
		line, complete := bytes.CutSuffix(piece, []byte("\n"))
		if complete {
			in.rawLines++
		}
		switch {
		case len(piece) == 0:
			if in.ended = true; len(text) > 0 || in.whole {
				return value.Text(text), nil
			}
		case !complete || in.whole:
			text = append(text, piece...)
		case text == nil:
			return value.Text(line), nil
		default:
			return value.Text(append(text, line...)), nil
		}
	}
	return nil, io.EOF
}
