package text

import (
	"encoding/binary"
	"errors"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/nacre-sh/nacre/builtins/internal/ascii"
	"github.com/nacre-sh/nacre/internal/abi"
	"github.com/nacre-sh/nacre/internal/guest/command"
)

// sort orders lines.
type sort struct {
	ordering
	merge            bool
	check            string // the option's letter, if one was given
	output           string
	outputGiven      bool
	listFile, source string
	listed           bool
	runSize          int
	delimiter        byte
}

func (c *sort) Declare(d *command.Decl) {
	c.delimiter, c.separator, c.runSize, c.global = '\n', blankSeparator, defaultRunSize, wholeLine()
	d.Usage("[OPTION]... [FILE]...", "Print the lines of all FILEs in order.")
	d.FailureStatus(2)
	d.Rewrite(modernSort)
	rule := func(spelling, help string) {
		d.Flag(spelling, help).Do(func() { c.global.setRules(spelling[1:2], true, true) })
	}
	rule("-b, --ignore-leading-blanks", "skip the blanks that begin a key")
	rule("-d, --dictionary-order", "compare only blanks, letters and digits")
	rule("-f, --ignore-case", "take ASCII letters as capitals")
	rule("-g, --general-numeric-sort", "compare floating-point numbers")
	rule("-h, --human-numeric-sort", "compare sizes such as 2K and 1G")
	rule("-i, --ignore-nonprinting", "compare only printable ASCII")
	rule("-M, --month-sort", "compare the names of months")
	rule("-n, --numeric-sort", "compare decimal numbers")
	rule("-R, --random-sort", "shuffle, but keep equal keys together")
	rule("-r, --reverse", "reverse the order")
	rule("-V, --version-sort", "compare version numbers within text")
	d.Flag("--sort=WORD", "general-numeric, human-numeric, month, numeric, random or version").Func(c.setRuleByName)
	d.Flag("-k, --key=START[,END]", "compare this part of each line; may repeat").Func(c.addKey)
	d.Flag("-t, --field-separator=BYTE", "fields end at BYTE, and not where blanks begin").Func(c.setSeparator)
	d.Flag("-s, --stable", "leave lines with equal keys in their order").On(&c.stable)
	d.Flag("-u, --unique", "print only the first of the lines with equal keys").On(&c.unique)
	d.Flag("-c, --check[=quiet]", "do not sort, but report the first line out of order").Func(c.setCheck)
	d.Flag("-C", "the same, with only the exit status").Func(func(string) error { return c.setCheck("quiet") })
	d.Flag("-m, --merge", "merge inputs that are sorted already").On(&c.merge)
	d.Flag("-o, --output=FILE", "write to FILE, which may be an input").Func(c.setOutput)
	command.Set(d.Flag("-z, --zero-terminated", "lines end with NUL"), &c.delimiter, 0)
	d.Flag("--files0-from=LIST", "take the names from LIST, where each ends with NUL").String(&c.listFile).On(&c.listed)
	d.Flag("--random-source=FILE", "seed -R from FILE").String(&c.source)
	d.Flag("-S, --buffer-size=SIZE", "sort at most SIZE at a time, and merge the parts").Func(c.setRunSize)
	d.Flag("-T, --temporary-directory=DIR", "has no effect")
	d.Flag("--compress-program=PROGRAM", "has no effect")
	d.Flag("--batch-size=N", "has no effect").Int(new(int), 2, "--batch-size argument")
	d.Flag("--parallel=N", "has no effect").Int(new(int), 1, "--parallel argument")
	d.Flag("--debug", "").Unsupported("look at a key with cut or awk")
	d.Note("START and END are FIELD[.BYTE][RULES], counted from 1, where RULES are letters from bdfghiMnRrV. " +
		"A key with no rules takes those given as options. Text is compared by its bytes, as in the C locales. " +
		"The input is held in memory, and there are no temporary files. " +
		"-R with --random-source is repeatable, but is not GNU's order.")
}

// modernSort spells out old keys such as "+1 -2", which count from zero.
func modernSort(args []string) []string {
	for i := 0; i < len(args) && args[i] != "--"; i++ {
		field, offset, rules, ok := parseOldPosition(args[i], "+")
		if !ok || i > 0 && len(args[i-1]) == 2 && args[i-1][0] == '-' && strings.IndexByte("koStT", args[i-1][1]) >= 0 {
			continue
		}
		key, end := "-k"+strconv.Itoa(field+1)+"."+strconv.Itoa(offset+1)+rules, i+1
		if end < len(args) {
			if field, offset, rules, ok = parseOldPosition(args[end], "-"); ok {
				if offset > 0 || field == 0 {
					field++
				}
				key, end = key+","+strconv.Itoa(field)+"."+strconv.Itoa(offset)+rules, end+1
			}
		}
		args = slices.Concat(args[:i], []string{key}, args[end:])
	}
	return args
}

func parseOldPosition(arg, sign string) (field, offset int, rules string, ok bool) {
	if arg, ok = strings.CutPrefix(arg, sign); !ok {
		return 0, 0, "", false
	}
	field, offset, rules, err := parsePosition(arg, "", 0)
	return field, offset, rules, err == nil && strings.Trim(rules, sortRules) == ""
}

func (c *sort) setRuleByName(name string) error {
	i, err := command.Choose("--sort", name, "general-numeric", "human-numeric", "month", "numeric", "random", "version")
	c.global.setRules("ghMnRV"[i:i+1], true, true)
	return err
}

func (c *sort) setCheck(how string) error {
	letter := "c"
	if how != "" {
		i, err := command.Choose("--check", how, "quiet", "silent", "diagnose-first")
		if err != nil {
			return err
		}
		letter = "CCc"[i : i+1]
	}
	if c.check != "" && c.check != letter {
		return incompatible("cC")
	}
	c.check = letter
	return nil
}

func (c *sort) setOutput(name string) error {
	if c.outputGiven && c.output != name {
		return errors.New("multiple output files specified")
	}
	c.output, c.outputGiven = name, true
	return nil
}

func (c *sort) setRunSize(text string) error {
	digits, unit := ascii.CutDigits(text)
	size := digits + strings.ToUpper(unit)
	switch {
	case digits == "":
		return errors.New("invalid -S argument '" + text + "'")
	case unit == "%":
		return nil
	case unit == "":
		size += "K"
	case unit == "b":
		size = digits
	}
	n, err := command.ParseSize(size, "")
	if err != nil {
		return errors.New("invalid suffix in -S argument '" + text + "'")
	}
	c.runSize = int(min(max(n, minRunSize), defaultRunSize))
	return nil
}

func (c *sort) Run(p *command.Proc) error {
	if err := c.finish(); err != nil {
		return err
	}
	names, err := c.names(p)
	if err != nil {
		return err
	}
	if err := c.seed(p); err != nil {
		return err
	}
	if c.check != "" {
		return c.checkOrder(p, names)
	}
	return c.sortFiles(p, names)
}

func (c *sort) names(p *command.Proc) ([]string, error) {
	if !c.listed {
		if len(p.Args) == 0 {
			return []string{"-"}, nil
		}
		return p.Args, nil
	}
	names, err := readNames(p, c.listFile)
	if errno, ok := errors.AsType[abi.Errno](err); ok {
		return nil, fileError("open failed: ", c.listFile, errno)
	}
	if err == nil && len(names) == 0 {
		return nil, errors.New("no input from " + command.Quote(c.listFile))
	}
	for i, name := range names {
		if fault := badListedName(c.listFile, name, i); fault != "" {
			return nil, errors.New(fault)
		}
	}
	return names, err
}

// seed picks the salt of the hash that -R orders by.
func (c *sort) seed(p *command.Proc) error {
	if !slices.ContainsFunc(c.keys, func(k sortKey) bool { return k.has('R') }) {
		return nil
	}
	var salt [16]byte
	if c.source == "" {
		p.Random(salt[:])
	} else if in, err := p.OpenReader(c.source); err != nil {
		return fileError("open failed: ", c.source, err)
	} else if _, err := io.ReadFull(in, salt[:]); err != nil {
		return errors.New(command.QuoteValue(c.source) + ": end of file")
	}
	c.salt = mix(binary.LittleEndian.Uint64(salt[:])) ^ binary.LittleEndian.Uint64(salt[8:])
	return nil
}

func (c *sort) checkOrder(p *command.Proc, names []string) error {
	switch {
	case len(names) > 1:
		return errors.New("extra operand " + command.Quote(names[1]) + " not allowed with -" + c.check)
	case c.outputGiven:
		return incompatible(c.check + "o")
	}
	in, err := p.OpenInput(names[0])
	if err != nil {
		return fileError("open failed: ", names[0], err)
	}
	var previous keyedLine
	source := cursor{in: in}
	for number := 1; c.advance(&source); number++ {
		if order := c.compare(&previous, &source.keyedLine); number > 1 && (order > 0 || order == 0 && c.unique) {
			if c.check == "c" {
				p.WriteStderr(p.Name + ": " + in.Name + ":" + strconv.Itoa(number) + ": disorder: " +
					string(source.line) + string(rune(c.delimiter)))
			}
			return command.Exit(1)
		}
		previous.copyFrom(&source.keyedLine)
	}
	return readFailure(in)
}

func fileError(action, name string, err error) error {
	return errors.New(action + command.FileError(name, err).Error())
}

func readFailure(in *command.Reader) error {
	if in.Err() != nil {
		return fileError("read failed: ", in.Name, in.Err())
	}
	return nil
}

// sortFiles opens the output only once every input that it might replace has been read.
func (c *sort) sortFiles(p *command.Proc, names []string) error {
	sorter := sorter{sort: c}
	for _, name := range names {
		in, err := p.OpenInput(name)
		if err != nil {
			return fileError("cannot read: ", name, err)
		}
		if err := sorter.add(p, in); err != nil {
			return err
		}
	}
	if !c.outputGiven {
		return sorter.write(p.Out)
	}
	out, err := p.OpenWriter(c.output, abi.OpenReplace)
	if err != nil {
		return fileError("open failed: ", c.output, err)
	}
	failure := sorter.write(out)
	if err := out.Close(); err != nil {
		return fileError("write failed: ", c.output, err)
	}
	return failure
}
