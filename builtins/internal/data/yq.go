package data

import (
	"slices"
	"strconv"
	"strings"

	"github.com/nacre-sh/nacre/builtins/internal/data/value"
	"github.com/nacre-sh/nacre/internal/guest/command"
)

// yq runs jq programs on YAML. Two programs have the name, one in Python and one in Go.
type yq struct {
	filter
	// likeGo says that the arguments are those of the Go program.
	likeGo             bool
	output             outputFormat
	indent             int
	plain, noSeparator bool
	quoteScalars       bool
}

type outputFormat uint8

const (
	outputDefault outputFormat = iota
	outputJSON
	outputYAML
)

func (c *yq) Declare(d *command.Decl) {
	c.indent = 2
	d.Usage("[e] [OPTION]... FILTER [FILE]...", "Run FILTER, a jq program, on each YAML document of the input.")
	c.declare(d)
	d.Rewrite(func(args []string) []string { return c.normalize(splitAssignments(args)) })
	command.Set(d.Flag("-y, --yaml-output, --yml-output", "print YAML, not JSON"), &c.output, outputYAML)
	d.Flag("-o, --output-format=FORMAT", "print json or yaml").On(&c.likeGo).Func(c.setOutput)
	d.Flag("-p, --input-format=FORMAT", "read yaml, or json, which is YAML too").On(&c.likeGo).Func(checkFormat)
	d.Flag("-P, --prettyPrint", "print block style, with no needless quotes").On(&c.likeGo).On(&c.plain)
	d.Flag("-I NUM", "indent with NUM (2) spaces; with 0, JSON takes one line").On(&c.likeGo).Int(&c.indent, 0, "indent")
	d.Flag("-N, --no-doc", "print no --- between documents").On(&c.likeGo).On(&c.noSeparator)
	d.Flag("--unwrapScalar[=BOOL]", "with false, quote strings as YAML needs").On(&c.likeGo).Func(func(text string) error {
		c.quoteScalars = text == "false"
		c.raw = !c.quoteScalars
		return nil
	})
	d.Flag("-i, --in-place, --inplace", "").Unsupported("edit with sed -i, or write to another file and move that")
	d.Flag("-Y, --yaml-roundtrip, --yml-roundtrip", "").Unsupported("use yq e, which keeps tags and styles")
	d.Flag("-w, --width=NUM", "").Unsupported("leave it out: lines are never folded")
	d.Note("Two programs are called yq. By default this is Debian's, in Python: it prints JSON, so use -r for bare " +
		"strings and -y for YAML. With e or eval first, or with -o, -p, -P, -I or -N, it acts as the one in Go: it " +
		"prints YAML and bare strings, keeps the comments and styles of what FILTER leaves unchanged, and gives " +
		"nothing for a step into a scalar.")
	d.Note("FILTER is always jq's language: the Go program's own operators (env(), style, tag, load, * in ==) are " +
		"missing. Under -y, long lines are not folded, and text of several lines is a literal block. " +
		"Aliases may add at most ten million values to a document.")
}

// splitAssignments turns -o=json into -ojson.
func splitAssignments(args []string) []string {
	args = slices.Clone(args)
	for i, arg := range args {
		if len(arg) > 3 && arg[0] == '-' && strings.ContainsAny(arg[1:2], "opI") && arg[2] == '=' {
			args[i] = arg[:2] + arg[3:]
		}
	}
	return args
}

func checkFormat(name string) error {
	if !slices.Contains([]string{"json", "j", "yaml", "yml", "y", "auto", "a"}, name) {
		return command.Unsupported("the format "+strconv.Quote(name), "use json or yaml, or in FILTER @csv or @tsv")
	}
	return nil
}

func (c *yq) setOutput(name string) error {
	switch {
	case strings.HasPrefix(name, "j"):
		c.output = outputJSON
	case strings.HasPrefix(name, "y"):
		c.output = outputYAML
	}
	return checkFormat(name)
}

func (c *yq) Run(p *command.Proc) error {
	if c.version {
		p.PrintVersion()
		return nil
	}
	if err := c.readSubcommand(p); err != nil {
		return err
	}
	source, files, err := c.operands(p)
	if err != nil {
		return err
	}
	in := &yamlInputs{p: p, files: files, converter: converter{order: c.order, likeGo: c.likeGo}}
	if len(files) == 0 {
		in.files = []string{"-"}
	}
	if c.likeGo {
		return c.runLikeGo(p, source, in)
	}
	if c.output != outputYAML {
		return c.run(p, source, in, func(v value.Value) { c.printJSON(p.Out, v) })
	}
	w := yamlWriter{yq: c, p: p, in: in}
	defer w.endStream()
	return c.run(p, source, in, w.printDocument)
}

// readSubcommand takes the Go program's "eval" off the operands, and supplies the filter that it lets one leave out.
func (c *yq) readSubcommand(p *command.Proc) error {
	if len(p.Args) == 0 {
		return nil
	}
	switch p.Args[0] {
	case "e", "eval":
		c.likeGo, p.Args = true, p.Args[1:]
	case "ea", "eval-all":
		return command.Unsupported("eval-all", "use -s, which gives FILTER an array of all the documents")
	}
	if len(p.Args) > 0 && !c.programInFile {
		if stat, err := p.Stat(p.Args[0]); err == nil && stat.Mode.IsRegular() && (c.likeGo || len(p.Args) == 1) {
			c.likeGo, p.Args = true, slices.Insert(p.Args, 0, ".")
		}
	}
	return nil
}

func isJSONName(file string) bool { return strings.HasSuffix(file, ".json") }

func (c *yq) runLikeGo(p *command.Proc, source string, in *yamlInputs) error {
	w := yamlWriter{yq: c, p: p, in: in}
	emit := w.printResult
	if c.output == outputJSON || c.output == outputDefault && isJSONName(in.files[0]) {
		emit = func(v value.Value) { c.printJSON(p.Out, v) }
	}
	if c.indent != 2 {
		c.encoder.Indent = strings.Repeat(" ", min(c.indent, maxIndent))
	}
	// Here any error or, under -e, any true result decides the status, whichever document it came from.
	needMatch, matched := c.exitStatus, false
	c.forgiving, c.exitStatus, c.stopAtError = true, false, true
	err := c.run(p, source, in, func(v value.Value) {
		matched = matched || value.IsTrue(v)
		emit(v)
	})
	if status := p.Conclude(err); status != 0 {
		return command.Exit(1)
	}
	if needMatch && !matched {
		p.WriteStderr("Error: no matches found\n")
		return command.Exit(1)
	}
	return nil
}
