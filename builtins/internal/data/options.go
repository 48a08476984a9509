package data

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/nacre-sh/nacre/builtins/internal/data/value"
	"github.com/nacre-sh/nacre/internal/guest/command"
)

// filter is what jq and yq share: a program, its arguments, and the ways to feed it and print its results.
type filter struct {
	order   *value.Order
	encoder value.Encoder

	raw, color, sequence      bool
	terminator                string
	nullInput, slurp          bool
	exitStatus, version       bool
	unbuffered, programInFile bool
	forgiving, stopAtError    bool
	bindings                  []binding
	positionalJSON            bool
	// words are the arguments from the first --args or --jsonargs on.
	words []string
}

// binding is an option such as --arg NAME VALUE.
type binding struct{ option, name, text string }

// No argument holds a NUL, so it can mark them for the parser.
const (
	pairSeparator = "\x00" // joins the two values of a binding, since an option has only one
	operandMark   = "\x00" // hides the dash of an operand such as -1 or -.a
)

func (f *filter) declare(d *command.Decl) {
	f.order, f.terminator = value.NewOrder(), "\n"
	f.encoder = value.Encoder{Order: f.order, Indent: "  "}
	d.FailureStatus(statusUsage)
	d.WholeNames()
	d.Rewrite(f.normalize)
	d.Flag("-n, --null-input", "run once, on null; input and inputs still read").On(&f.nullInput)
	d.Flag("-s, --slurp", "run once, on an array of all the inputs").On(&f.slurp)
	d.Flag("-r, --raw-output", "print a string's text, without quotes").On(&f.raw)
	command.Set(d.Flag("-j, --join-output", "the same, with no newline after each result").On(&f.raw), &f.terminator, "")
	command.Set(d.Flag("-c, --compact-output", "print each result on one line"), &f.encoder.Indent, "")
	command.Set(d.Flag("--tab", "indent with tabs"), &f.encoder.Indent, "\t")
	d.Flag("--indent=NUM", "indent with NUM (2) spaces, at most 7").Func(f.setIndent)
	d.Flag("-S, --sort-keys", "print the keys of objects in sorted order").On(&f.encoder.SortKeys)
	d.Flag("-a, --ascii-output", "escape every character beyond ASCII").On(&f.encoder.ASCII)
	d.Flag("-C, --color-output", "color JSON, as JQ_COLORS says").On(&f.color)
	d.Flag("-M, --monochrome-output", "do not, the default").Off(&f.color)
	d.Flag("--unbuffered", "send each result at once").On(&f.unbuffered)
	d.Flag("-e, --exit-status", "exit 1 if the last result is false or null, and 4 if there is none").On(&f.exitStatus)
	d.Flag("-f, --from-file", "take FILTER as the name of a file that holds it").On(&f.programInFile)
	f.declareBinding(d, "--arg", "NAME TEXT", "set $NAME to a string")
	f.declareBinding(d, "--argjson", "NAME JSON", "set $NAME to a JSON value")
	f.declareBinding(d, "--rawfile", "NAME FILE", "set $NAME to the text of FILE")
	f.declareBinding(d, "--slurpfile", "NAME FILE", "set $NAME to an array of the values in FILE")
	f.declareBinding(d, "--argfile", "NAME FILE", "the same, but a single value is not put in an array")
	d.Flag("--args", "put the remaining operands in $ARGS.positional, as strings")
	d.Flag("--jsonargs", "the same, as JSON values").On(&f.positionalJSON)
	d.Flag("-L DIR", "").Unsupported("put the definitions at the start of the program")
	d.Flag("-V, --version", "print the version").On(&f.version)
}

func (f *filter) declareBinding(d *command.Decl, option, values, help string) {
	d.Flag(option+"="+values, help).Func(func(pair string) error {
		name, text, ok := strings.Cut(pair, pairSeparator)
		if !ok {
			example := map[string]string{"--arg": "value", "--argjson": "text"}[option]
			return jqUsage("%s takes two parameters (e.g. %[1]s varname %s)", option, cmp.Or(example, "filename"))
		}
		f.bindings = append(f.bindings, binding{option, name, text})
		return nil
	})
}

// normalize puts the arguments in a form that the GNU parser reads as jq would.
func (f *filter) normalize(args []string) []string {
	joined := make([]string, 0, len(args))
	for i := 0; i < len(args); i++ {
		switch arg := args[i]; arg {
		case "--":
			return append(joined, args[i:]...)
		case "--arg", "--argjson", "--rawfile", "--slurpfile", "--argfile":
			pair := args[i+1 : min(i+3, len(args))]
			joined, i = append(joined, arg+"="+strings.Join(pair, pairSeparator)), i+len(pair)
		case "-h":
			joined = append(joined, "--help")
		case "--args", "--jsonargs":
			if joined = append(joined, arg); f.words == nil {
				f.words = args[i:]
			}
		default:
			if len(arg) > 1 && arg[0] == '-' && arg[1] != '-' && !unicode.IsLetter(rune(arg[1])) {
				arg = operandMark + arg
			}
			joined = append(joined, arg)
		}
	}
	return joined
}

func (f *filter) setIndent(text string) error {
	n, err := strconv.Atoi(strings.TrimPrefix(text, operandMark))
	if err != nil || n < -1 || n > 7 {
		return jqUsage("--indent takes a number between -1 and 7")
	}
	if f.encoder.Indent = "\t"; n >= 0 {
		f.encoder.Indent = strings.Repeat(" ", n)
	}
	return nil
}

// operands returns the program and the input files, and keeps the positional arguments in f.words.
func (f *filter) operands(p *command.Proc) (source string, files []string, err error) {
	if len(p.Args) == 0 {
		f.words = nil
		return ".", nil, nil
	}
	for i, arg := range p.Args {
		p.Args[i] = strings.TrimPrefix(arg, operandMark)
	}
	source, files = p.Args[0], p.Args[1:]
	// The positional operands are the last ones, as many as are among the words after --args.
	n := len(files)
	for _, word := range slices.Backward(f.words) {
		if n > 0 && word == files[n-1] {
			n--
		}
	}
	files, f.words = files[:n], files[n:]
	if f.programInFile {
		text, err := readFile(p, source)
		return string(text), files, err
	}
	return source, files, nil
}

func readFile(p *command.Proc, name string) ([]byte, error) {
	text, err := p.ReadFile(name)
	if err != nil {
		return nil, fmt.Errorf("Could not open %s: %w", name, err)
	}
	return text, nil
}

// variables returns the values of all that a program finds defined.
func (f *filter) variables(p *command.Proc) (value.Object, error) {
	named, environment, positional := f.order.New(), f.order.New(), value.Array{}
	all := value.Object{}
	for _, b := range f.bindings {
		v, err := f.resolve(p, b)
		if err != nil {
			return nil, err
		}
		if _, repeated := all[b.name]; !repeated {
			named.Set(b.name, v)
			all[b.name] = v
		}
	}
	for _, word := range f.words {
		v := value.Value(value.Text([]byte(word)))
		if f.positionalJSON {
			var err error
			if v, err = f.order.Parse(word); err != nil {
				return nil, jqUsage("invalid JSON text passed to --jsonargs")
			}
		}
		positional = append(positional, v)
	}
	for _, pair := range p.Env {
		name, text, _ := strings.Cut(value.Text([]byte(pair)), "=")
		environment.Set(name, text)
	}
	all["ENV"] = environment.Done()
	all["ARGS"] = f.order.Make([]string{"positional", "named"}, positional, named.Done())
	all["__loc__"] = f.order.Make([]string{"file", "line"}, "<top-level>", 1)
	return all, nil
}

func (f *filter) resolve(p *command.Proc, b binding) (value.Value, error) {
	switch b.option {
	case "--arg":
		return value.Text([]byte(b.text)), nil
	case "--argjson":
		v, err := f.order.Parse(b.text)
		if err != nil {
			return nil, jqUsage("invalid JSON text passed to --argjson")
		}
		return v, nil
	}
	text, err := readFile(p, b.text)
	if err == nil && b.option == "--rawfile" {
		return value.Text(text), nil
	}
	var values value.Array
	if err == nil {
		values, err = f.order.ParseAll(text)
	}
	switch {
	case err != nil:
		return nil, fmt.Errorf("Bad JSON in %s %s %s: %w", b.option, b.name, b.text, err)
	case b.option == "--argfile" && len(values) == 1:
		return values[0], nil
	}
	return values, nil
}
