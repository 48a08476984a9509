package command

import (
	"fmt"
	"strconv"
	"strings"
)

// Decl collects what a command declares. The parser, --help and the manual all read it.
type Decl struct {
	synopsis, summary string
	notes             []string
	flags             []*Flag
	spare             []Flag

	raw, stopAtOperand, wholeNames bool
	failureStatus, usageStatus     int
	usageHint                      string
	openFailure, readFailure       string
	rewrite                        func(args []string) []string
	recorded                       *[]string
	operands                       int
	eachOperand                    func(operand string)
}

// Usage gives the synopsis, without the command's name, and one sentence on what it does.
func (d *Decl) Usage(synopsis, summary string) { d.synopsis, d.summary = synopsis, summary }

// Note adds a paragraph to the help: more syntax, a limit, or a difference from the real tool.
func (d *Decl) Note(text string) { d.notes = append(d.notes, text) }

// Raw leaves all arguments to the command, but for a lone --help. Its flags only document it.
func (d *Decl) Raw() { d.raw = true }

// Rewrite shows fn the arguments before they are parsed, for old forms that getopt cannot read, such
// as "tail +5". It returns the arguments to parse, and leaves the slice that it was given unchanged.
func (d *Decl) Rewrite(fn func(args []string) []string) { d.rewrite = fn }

// StopAtOperand ends the options at the first operand, for a command that runs another.
func (d *Decl) StopAtOperand() { d.stopAtOperand = true }

// RecordOptions appends to *words the arguments that are not operands, as they were typed.
func (d *Decl) RecordOptions(words *[]string) { d.recorded = words }

// EachOperand shows fn each operand in its turn among the options, for options that apply only to
// the operands after them.
func (d *Decl) EachOperand(fn func(operand string)) { d.eachOperand = fn }

// Position returns how many operands precede the option that is being applied.
func (d *Decl) Position() int { return d.operands }

// WholeNames refuses abbreviations of long options.
func (d *Decl) WholeNames() { d.wholeNames = true }

// FailureStatus sets the status of every error, which is otherwise 1.
func (d *Decl) FailureStatus(status int) { d.failureStatus, d.usageStatus = status, status }

// UsageStatus sets the status of errors in the arguments alone. Call it after FailureStatus.
func (d *Decl) UsageStatus(status int) { d.usageStatus = status }

// UsageHint sets lines to print before "Try 'NAME --help'", as grep does.
func (d *Decl) UsageHint(lines string) { d.usageHint = lines }

// InputErrors words the failures of [Proc.Inputs]. Each format has one %s, for the quoted name.
// An empty one stands for the default: the name alone, quoted if need be.
func (d *Decl) InputErrors(open, read string) { d.openFailure, d.readFailure = open, read }

// Flag declares an option, spelled as the help prints it:
//
//	"-q, --quiet, --silent"
//	"-n, --lines=NUM, -NUM"           -n takes the value too; "-NUM" accepts -5
//	"-e PATTERN"                      a short option alone, with a value
//	"-i[SUFFIX], --in-place[=SUFFIX]" a value that is optional, and so must be attached
//
// Short spellings come before long ones. The methods of the result say what the option does, and may be chained.
func (d *Decl) Flag(spelling, help string) *Flag {
	if len(d.spare) == 0 {
		d.spare = make([]Flag, 32)
	}
	f := &d.spare[0]
	d.spare = d.spare[1:]
	f.spelling, f.help = spelling, help
	d.flags = append(d.flags, f)
	return f
}

// Flag is a declared option.
type Flag struct {
	spelling, help string
	on, off        *bool
	text           *string
	action         func(value string) error
	wayRound       string
}

// On sets *b.
func (f *Flag) On(b *bool) *Flag {
	if f.on != nil {
		return f.Do(func() { *b = true })
	}
	f.on = b
	return f
}

// Off clears *b.
func (f *Flag) Off(b *bool) *Flag {
	if f.off != nil {
		return f.Do(func() { *b = false })
	}
	f.off = b
	return f
}

// String stores the value.
func (f *Flag) String(s *string) *Flag {
	f.text = s
	return f
}

// Strings appends the value each time that the option is given.
func (f *Flag) Strings(list *[]string) *Flag {
	return f.Func(func(value string) error {
		*list = append(*list, value)
		return nil
	})
}

// Int stores a decimal value of at least least. The error reads "invalid WHAT: ‘VALUE’".
func (f *Flag) Int(n *int, least int, what string) *Flag {
	return f.Func(func(value string) error {
		v, err := strconv.Atoi(strings.TrimLeft(value, " \t"))
		if err != nil || v < least {
			return fmt.Errorf("invalid %s: %s", what, QuoteValue(value))
		}
		*n = v
		return nil
	})
}

// Bounded stores a value that [ParseBounded] accepts.
func (f *Flag) Bounded(n *int64, least, most int64, what string) *Flag {
	return f.Func(func(value string) (err error) {
		*n, err = ParseBounded(value, least, most, what)
		return err
	})
}

// Size stores a value that [ParseSize] accepts. The error reads as Int's does.
func (f *Flag) Size(n *int64, what string) *Flag {
	return f.Func(func(value string) (err error) {
		*n, err = ParseSize(value, what)
		return err
	})
}

// Do calls fn.
func (f *Flag) Do(fn func()) *Flag {
	return f.Func(func(string) error {
		fn()
		return nil
	})
}

// Func calls fn with the value, which is empty if there is none.
func (f *Flag) Func(fn func(value string) error) *Flag {
	before := f.action
	if before == nil {
		f.action = fn
		return f
	}
	f.action = func(value string) error {
		if err := before(value); err != nil {
			return err
		}
		return fn(value)
	}
	return f
}

// Unsupported makes the option fail, and says what to do instead.
func (f *Flag) Unsupported(wayRound string) { f.wayRound = wayRound }

// Set makes f store value in *target.
func Set[T any](f *Flag, target *T, value T) *Flag {
	return f.Func(func(string) error {
		*target = value
		return nil
	})
}

// Choose returns the index of the choice that value is, or is the only one to abbreviate.
func Choose(option, value string, choices ...string) (int, error) {
	found, count := -1, 0
	for i, choice := range choices {
		if choice == value {
			return i, nil
		}
		if strings.HasPrefix(choice, value) {
			found, count = i, count+1
		}
	}
	if count == 1 {
		return found, nil
	}
	fault := "invalid"
	if count > 1 {
		fault = "ambiguous"
	}
	message := fault + " argument " + QuoteValue(value) + " for " + QuoteValue(option) + "\nValid arguments are:"
	for _, choice := range choices {
		message += "\n  - " + QuoteValue(choice)
	}
	return 0, &failure{message: message, status: 1, suggestHelp: true}
}

func (f *Flag) apply(dashes, name, value string) error {
	if f.wayRound != "" {
		return Unsupported("option "+dashes+name, f.wayRound)
	}
	if f.on != nil {
		*f.on = true
	}
	if f.off != nil {
		*f.off = false
	}
	if f.text != nil {
		*f.text = value
	}
	if f.action != nil {
		return f.action(value)
	}
	return nil
}
