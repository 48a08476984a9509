package sed

import (
	"io"

	"github.com/nacre-sh/nacre/internal/abi"
	"github.com/nacre-sh/nacre/internal/guest/command"
)

// output is a stream of lines. A line that came without its delimiter goes out without it, and gets
// it only if more follows.
type output struct {
	w         *command.Writer
	delimiter byte
	owed      bool // the last line lacks its delimiter
}

// settle ends the last line, if it is still open.
func (o *output) settle() {
	if o.owed {
		o.w.WriteByte(o.delimiter)
		o.owed = false
	}
}

func (o *output) line(text []byte, terminated bool) {
	o.settle()
	if len(text) < command.BufferSize {
		b := append(o.w.Reserve(len(text)+1), text...)
		if terminated {
			b = append(b, o.delimiter)
		}
		o.w.Commit(b)
	} else if o.w.Write(text); terminated {
		o.w.WriteByte(o.delimiter)
	}
	o.owed = !terminated
}

// textLine writes the text of i or c, whose final newline stands for the delimiter.
func (o *output) textLine(text string) {
	if text != "" {
		o.settle()
		o.w.WriteString(text[:len(text)-1])
		o.w.WriteByte(o.delimiter)
	}
}

// writtenFile is the target of w commands.
type writtenFile struct {
	name string
	output
}

// readFile is the source of R commands. One that cannot be opened is empty.
type readFile struct {
	name string
	in   *command.Reader
}

// openFiles opens the files that the script names, which empties those to be written.
func (e *editor) openFiles() {
	for _, f := range e.prog.written {
		f.delimiter = e.delimiter
		switch f.name {
		case "/dev/stdout":
			f.w = e.p.Out
		case "/dev/stderr":
			f.w = e.p.NewWriter(abi.Stderr)
		default:
			var err error
			if f.w, err = e.p.OpenWriter(f.name, abi.OpenReplace); err != nil {
				e.fail("couldn't open file " + f.name + ": " + err.Error())
			}
		}
	}
	for _, f := range e.prog.read {
		if f.name == "/dev/stdin" {
			f.in = e.p.Stdin()
		} else {
			f.in, _ = e.p.OpenReader(f.name)
		}
	}
}

// rewindFiles starts the files of R again.
func (e *editor) rewindFiles() {
	for _, f := range e.prog.read {
		if f.in == nil {
			continue
		}
		if _, err := e.p.SeekTo(f.in.FD(), 0, io.SeekStart); err == nil {
			f.in = e.p.NewReader(f.in.FD(), f.name)
		}
	}
}

// writeTo writes a line for w, at once, since r or e may be about to read it.
func (e *editor) writeTo(f *writtenFile, text []byte, terminated bool) {
	f.line(text, terminated)
	if f.w == e.p.Out {
		return
	}
	if f.w.Flush(); f.w.Err() != nil {
		e.fail("couldn't flush " + f.name + ": " + f.w.Err().Error())
	}
}

// copyFile sends a file to the output for r. One that cannot be opened is empty.
func (e *editor) copyFile(name string) {
	in, err := e.p.OpenReader(name)
	if err != nil {
		return
	}
	defer in.Close()
	if in.CopyTo(e.out.w, -1); in.Err() != nil {
		e.fail("read error on " + name + ": " + in.Err().Error())
	}
}

// shellOutput runs a command line for e, and appends what it prints to b.
func (e *editor) shellOutput(b []byte, script string) []byte {
	r, w, err := e.p.Pipe()
	var pid abi.PID
	if err == nil {
		pid, err = e.p.Spawn(&abi.Command{
			Args: []string{"sh", "-c", script}, Env: e.p.Env, SearchPath: abi.DefaultPath,
			Files: []abi.Redirect{{To: abi.Stdout, From: w}},
		})
		e.p.Close(w)
	}
	if err == nil {
		in := e.p.NewReader(r, "")
		b, err = in.AppendAll(b)
		in.Close()
	}
	if err == nil {
		_, _, err = e.p.Wait(pid, 0)
	}
	if err != nil {
		e.fail("error in subprocess: " + err.Error())
	}
	return b
}
