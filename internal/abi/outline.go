package abi

import "github.com/nacre-sh/nacre/internal/wire"

// OutlineProgram is the Program of a run whose shell is to read the script in its payload, run none
// of it, and hand its encoded [Outline] to SaveState. Even parsing is a guest's work,
// since a script can overflow a parser's stack.
const OutlineProgram = "outline"

// Outline is what can be told of a script without running it.
type Outline struct {
	Steps []Step
	// Fault is the syntax error that ends the steps, if one does.
	Fault     string
	FaultLine int
}

// Step is a command of a script, or another part of it that the policy judges.
type Step struct {
	Kind StepKind
	Line int
	// Words are as the command would get them, or as written from the first that needs expanding.
	Words []string
	// Known is how many of Words need no expanding.
	Known int
	// Assigned names the variables that are set for the command alone.
	Assigned []string
}

// StepKind classifies a Step.
type StepKind uint8

// The kinds of step.
const (
	StepProgram  StepKind = iota // a command that the shell would spawn
	StepBuiltin                  // one that it would run by itself
	StepWrite                    // a redirection; its one word is the file
	StepForkBomb                 // a function, named by its one word, that only multiplies
)

// Encode returns o as bytes.
func (o *Outline) Encode() []byte {
	var e wire.Encoder
	e.String(o.Fault)
	e.Int(int64(o.FaultLine))
	e.Len(len(o.Steps))
	for _, s := range o.Steps {
		e.Uint(uint64(s.Kind))
		e.Int(int64(s.Line))
		e.Strings(s.Words)
		e.Int(int64(s.Known))
		e.Strings(s.Assigned)
	}
	return e.Buf
}

// DecodeOutline reverses Encode. Each step that it returns has a word.
func DecodeOutline(b []byte) (Outline, error) {
	d := wire.NewDecoder(b)
	o := Outline{Fault: d.String(), FaultLine: int(d.Int())}
	for range d.Len() {
		s := Step{Kind: StepKind(d.Uint()), Line: int(d.Int()), Words: d.Strings(), Known: int(d.Int()), Assigned: d.Strings()}
		if len(s.Words) == 0 || s.Known < 0 || s.Known > len(s.Words) {
			return Outline{}, wire.ErrMalformed
		}
		o.Steps = append(o.Steps, s)
	}
	return o, d.Finish()
}
