package data

import (
	"errors"
	"io"
	"strconv"
	"time"

	"github.com/nacre-sh/nacre/builtins/internal/data/query"
	"github.com/nacre-sh/nacre/builtins/internal/data/value"
	"github.com/nacre-sh/nacre/internal/guest/command"
	"github.com/nacre-sh/nacre/internal/guest/timefmt"
)

// jq's statuses.
const (
	statusFalse    = 1
	statusUsage    = 2
	statusCompile  = 3
	statusNoResult = 4 // also for input that is not JSON
	statusError    = 5
)

func (f *filter) compile(p *command.Proc, source string, in query.Inputs) (*query.Program, error) {
	variables, err := f.variables(p)
	if err != nil {
		return nil, err
	}
	program, err := query.Compile(source, query.Environment{
		Order: f.order, Inputs: in, Variables: variables, Stderr: p.WriteStderr, Forgiving: f.forgiving,
		Zone: func() *time.Location {
			zone, err := timefmt.Zone(p.Getenv("TZ"))
			if err != nil {
				p.Abort(p.Conclude(err))
			}
			return zone
		},
	})
	if _, ok := errors.AsType[*query.CompileError](err); ok {
		return nil, command.Exitf(statusCompile, "error: %v\n%s: 1 compile error", err, p.Name)
	}
	return program, err
}

// run runs a program on each input. The status is that of the last.
func (f *filter) run(p *command.Proc, source string, in query.Inputs, emit func(value.Value)) error {
	if f.slurp {
		in = &slurped{Inputs: in}
	}
	if f.color {
		f.encoder.Colors = value.DefaultPalette()
		setColors(p, f.encoder.Colors)
	}
	program, err := f.compile(p, source, in)
	if err != nil {
		return err
	}
	if f.nullInput {
		return f.runOnce(p, program, nil, in, emit)
	}
	for {
		input, err := in.Next()
		if _, broken := errors.AsType[parseError](err); broken {
			p.WriteStderr("parse error: " + err.Error() + "\n")
			return command.Exit(statusNoResult)
		}
		if err == nil {
			err = f.runOnce(p, program, input, in, emit)
		}
		if err == io.EOF || f.stopAtError && p.Status != 0 {
			return nil
		} else if err != nil {
			return err
		}
	}
}

func (f *filter) runOnce(p *command.Proc, program *query.Program, input value.Value, in query.Inputs, emit func(value.Value)) error {
	status := statusNoResult
	for v, err := range program.Run(input) {
		if halt, ok := errors.AsType[*query.Halt](err); ok {
			p.WriteStderr(halt.Message)
			return command.Exit(halt.Status & 0xff)
		} else if err != nil {
			reportError(p, in, err)
			return nil
		}
		if emit(v); f.unbuffered {
			p.Out.Flush()
		}
		if status = statusFalse; value.IsTrue(v) {
			status = 0
		}
	}
	if p.Status = 0; f.exitStatus {
		p.Status = status
	}
	return nil
}

func reportError(p *command.Proc, in query.Inputs, err error) {
	place, remark := "<unknown>", ""
	if name, lines := in.Position(); name != "" {
		place = name + ":" + strconv.Itoa(lines)
	}
	if _, ok := errors.AsType[*query.Raised](err); ok {
		remark = " (not a string)"
	}
	p.WriteStderr(p.Name + ": error (at " + place + ")" + remark + ": " + err.Error() + "\n")
	p.Status = statusError
}

func (f *filter) printJSON(out *command.Writer, v value.Value) {
	if text, ok := v.(string); ok && f.raw && !f.encoder.ASCII {
		out.WriteString(text)
	} else {
		if f.sequence {
			out.WriteByte(value.RecordSeparator)
		}
		f.encoder.Encode(out, v)
	}
	out.WriteString(f.terminator)
}

// slurped gives all of some inputs as one array.
type slurped struct {
	query.Inputs
	done bool
}

func (s *slurped) Next() (value.Value, error) {
	if s.done {
		return nil, io.EOF
	}
	s.done = true
	for all := (value.Array{}); ; {
		v, err := s.Inputs.Next()
		if err == io.EOF {
			return all, nil
		} else if err != nil {
			return nil, err
		}
		all = append(all, v)
	}
}
