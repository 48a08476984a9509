package command

import (
	"errors"
	"strings"
)

var (
	errHelp    = errors.New("help")
	errVersion = errors.New("version")
)

// arity is whether an option takes a value.
type arity uint8

const (
	noValue arity = iota
	optionalValue
	requiredValue
)

// parser walks the arguments of one call. It searches the flags' spellings as they stand, since
// a call has few options and an index of them all would cost more than it saved.
type parser struct {
	decl *Decl
	rest []string
}

// parse applies the options in args, and leaves the operands in p.Args.
func (p *Proc) parse(d *Decl, args []string) error {
	p.Args, p.DashDash = args, -1
	if d.raw {
		if len(args) == 1 && args[0] == "--help" {
			return errHelp
		}
		return nil
	}
	if d.rewrite != nil {
		args = d.rewrite(args)
	}
	p.Args = make([]string, 0, len(args))
	ps := parser{decl: d, rest: args}
	for len(ps.rest) > 0 {
		var err error
		before := ps.rest
		d.operands = len(p.Args)
		switch arg := ps.take(); {
		case arg == "--":
			p.DashDash = len(p.Args)
			p.addOperands(d, ps.rest...)
			return nil
		case len(arg) < 2 || arg[0] != '-':
			p.addOperands(d, arg)
			if d.stopAtOperand {
				p.addOperands(d, ps.rest...)
				return nil
			}
			continue
		case arg[1] == '-':
			err = ps.long(arg)
		default:
			err = ps.cluster(arg[1:])
		}
		if err != nil {
			return err
		}
		if d.recorded != nil {
			*d.recorded = append(*d.recorded, before[:len(before)-len(ps.rest)]...)
		}
	}
	return nil
}

func (p *Proc) addOperands(d *Decl, operands ...string) {
	p.Args = append(p.Args, operands...)
	if d.eachOperand != nil {
		for _, operand := range operands {
			d.eachOperand(operand)
		}
	}
}

func (ps *parser) take() string {
	arg := ps.rest[0]
	ps.rest = ps.rest[1:]
	return arg
}

// cluster applies short options such as "qn5".
func (ps *parser) cluster(letters string) error {
	for letters != "" {
		f, takes := ps.decl.findShort(letters[0])
		name, value := letters[:1], ""
		digits := len(letters) - len(strings.TrimLeft(letters, "0123456789"))
		switch {
		case f == nil && digits > 0 && ps.decl.findNumber() != nil:
			f, value, letters = ps.decl.findNumber(), letters[:digits], letters[digits:]
		case f == nil:
			return unknownOption("invalid option -- '" + name + "'")
		case takes == noValue:
			letters = letters[1:]
		case takes == optionalValue || len(letters) > 1 || f.wayRound != "":
			value, letters = letters[1:], ""
		case len(ps.rest) > 0:
			value, letters = ps.take(), ""
		default:
			return Usagef("option requires an argument -- '%s'", name)
		}
		if err := f.apply("-", name, value); err != nil {
			return err
		}
	}
	return nil
}

// long applies an option such as "--lines=5".
func (ps *parser) long(arg string) error {
	given, value, attached := strings.Cut(arg[2:], "=")
	option, err := ps.decl.findLong(given, arg)
	if err != nil {
		return err
	}
	switch {
	case option.flag.wayRound != "": // unsupported, with or without a value
	case attached && option.takes == noValue:
		return Usagef("option '--%s' doesn't allow an argument", option.name)
	case !attached && option.takes == requiredValue:
		if len(ps.rest) == 0 {
			return Usagef("option '--%s' requires an argument", option.name)
		}
		value = ps.take()
	}
	return option.flag.apply("--", option.name, value)
}

func (d *Decl) findShort(letter byte) (*Flag, arity) {
	for _, f := range d.flags {
		// Short spellings come first, so the search ends at the first long one.
		for s := f.spelling; len(s) >= 2 && s[1] != '-'; s = nextSpelling(s) {
			if s[1] != letter {
				continue
			}
			switch {
			case len(s) == 2 || s[2] == ',':
				return f, sharedArity(f.spelling)
			case s[2] == '[':
				return f, optionalValue
			case s[2] == ' ':
				return f, requiredValue
			}
		}
	}
	return nil, noValue
}

// sharedArity is what a short option takes when only another spelling shows the value.
func sharedArity(spelling string) arity {
	for i := 1; i < len(spelling); i++ {
		if c := spelling[i]; c == '=' && spelling[i-1] != '[' || c == ' ' && spelling[i-1] != ',' {
			return requiredValue
		}
	}
	return noValue
}

func nextSpelling(s string) string {
	for i := range len(s) - 1 {
		if s[i] == ',' && s[i+1] == ' ' {
			return s[i+2:]
		}
	}
	return ""
}

func (d *Decl) findNumber() *Flag {
	for _, f := range d.flags {
		if f.spelling == "-NUM" || strings.HasSuffix(f.spelling, " -NUM") {
			return f
		}
	}
	return nil
}

type longOption struct {
	flag  *Flag
	name  string
	takes arity
}

// findLong finds the option that given names or abbreviates; arg is the whole argument.
func (d *Decl) findLong(given, arg string) (longOption, error) {
	var candidates []longOption
	for _, f := range d.flags {
		for s := f.spelling; s != ""; s = nextSpelling(s) {
			if s[1] != '-' || !strings.HasPrefix(s[2:], given) {
				continue
			}
			option := readLong(f, s[2:])
			if option.name == given {
				return option, nil
			}
			if !d.wholeNames && len(given) < len(option.name) {
				candidates = append(candidates, option)
			}
		}
	}
	switch {
	case given == "help":
		return longOption{}, errHelp
	case given == "version":
		return longOption{}, errVersion
	case len(candidates) == 0:
		return longOption{}, unknownOption("unrecognized option '" + arg + "'")
	case candidates[0].flag == candidates[len(candidates)-1].flag:
		return candidates[0], nil
	}
	names := ""
	for _, option := range candidates {
		names += " '--" + option.name + "'"
	}
	return longOption{}, Usagef("option '%s' is ambiguous; possibilities:%s", arg, names)
}

// readLong reads the long spelling at the start of s, after its dashes.
func readLong(f *Flag, s string) longOption {
	end := 0
	for end < len(s) && s[end] != ',' && s[end] != '=' && s[end] != '[' {
		end++
	}
	option := longOption{flag: f, name: s[:end]}
	switch {
	case strings.HasPrefix(s[end:], "["):
		option.takes = optionalValue
	case strings.HasPrefix(s[end:], "="):
		option.takes = requiredValue
	default:
		option.takes = sharedArity(f.spelling)
	}
	return option
}
