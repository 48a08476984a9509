package split

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/nacre-sh/nacre/internal/abi"
	"github.com/nacre-sh/nacre/internal/guest/command"
)

// pieces names and opens the outputs.
type pieces struct {
	alphabet, first, extension, filter string
	length                             int
	skipEmpty, unbuffered, verbose     bool

	p      *command.Proc
	input  abi.Stat
	prefix string
	suffix []byte // of the next piece; nil once they have run out
	widens bool
}

// piece is an open output: a file, or a pipe to a filter.
type piece struct {
	*command.Writer
	name   string
	filter abi.PID
}

func (ps *pieces) setAlphabet(alphabet, kind string) func(string) error {
	return func(first string) error {
		if ps.alphabet = alphabet; strings.Trim(first, alphabet) != "" {
			return command.Usagef("%s: invalid start value for %s suffix", command.QuoteValue(first), kind)
		}
		if first != "" {
			ps.first = strings.TrimLeft(first[:len(first)-1], "0") + first[len(first)-1:]
		}
		return nil
	}
}

// prepare settles the first suffix. The number of pieces is zero if it is not known.
func (ps *pieces) prepare(p *command.Proc, prefix string, count int64) error {
	const longestName = 255
	ps.p, ps.prefix, ps.widens = p, prefix, ps.length == 0 && ps.first == "" && count == 0
	if start, _ := strconv.ParseInt(ps.first, 10, 64); start < count {
		count += start
	}
	needed := len(strconv.FormatInt(max(count-1, 0), len(ps.alphabet)))
	if ps.length == 0 {
		ps.length = max(needed, 2)
	}
	switch {
	case strings.Contains(ps.extension, "/"):
		return command.Usagef("invalid suffix %s, contains directory separator", command.QuoteValue(ps.extension))
	case ps.length < needed:
		return errors.New("the suffix length needs to be at least " + strconv.Itoa(needed))
	case ps.length < len(ps.first):
		return command.Usagef("numerical suffix start value is too large for the suffix length")
	}
	ps.suffix = []byte(strings.Repeat(ps.alphabet[:1], min(ps.length, longestName+1)-min(len(ps.first), longestName)) + ps.first)
	return nil
}

// advance counts the suffix up. One that may widen goes from yz to zaaa, so the names stay in order.
func (ps *pieces) advance() {
	last := len(ps.alphabet) - 1
	for i := len(ps.suffix) - 1; i >= 0; i-- {
		digit := strings.IndexByte(ps.alphabet, ps.suffix[i]) + 1
		if i == 0 && digit == last && ps.widens {
			ps.prefix += ps.alphabet[last:]
			ps.suffix = []byte(strings.Repeat(ps.alphabet[:1], len(ps.suffix)+1))
			return
		}
		if ps.suffix[i] = ps.alphabet[digit%len(ps.alphabet)]; digit <= last {
			return
		}
	}
	ps.suffix = nil
}

func (ps *pieces) write(fill func(*command.Writer)) error {
	next, err := ps.open()
	if err != nil {
		return err
	}
	fill(next.Writer)
	return ps.finish(next)
}

func (ps *pieces) open() (*piece, error) {
	if ps.suffix == nil {
		return nil, errors.New("output file suffixes exhausted")
	}
	name := ps.prefix + string(ps.suffix) + ps.extension
	if ps.advance(); ps.filter != "" {
		return ps.startFilter(name)
	}
	if ps.verbose {
		ps.p.Out.WriteString("creating file " + command.Quote(name) + "\n")
	}
	if stat, err := ps.p.Stat(name); err == nil && stat.SameFile(&ps.input) {
		return nil, errors.New(command.Quote(name) + " would overwrite input; aborting")
	}
	out, err := ps.p.OpenWriter(name, abi.OpenReplace)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", command.QuoteIfNeeded(name), err)
	}
	return &piece{Writer: out, name: name}, nil
}

func (ps *pieces) startFilter(name string) (*piece, error) {
	if ps.verbose {
		ps.p.Out.WriteString("executing with FILE=" + command.QuoteIfNeeded(name) + "\n")
		ps.p.Out.Flush()
	}
	r, w, err := ps.p.Pipe()
	if err != nil {
		return nil, fmt.Errorf("failed to create pipe: %w", err)
	}
	defer ps.p.Close(r)
	env := slices.DeleteFunc(slices.Clone(ps.p.Env), func(pair string) bool { return strings.HasPrefix(pair, "FILE=") })
	pid, err := ps.p.Spawn(&abi.Command{
		Args: []string{"/bin/sh", "-c", ps.filter}, Env: append(env, "FILE="+name), Files: []abi.Redirect{{To: abi.Stdin, From: r}},
	})
	if err != nil {
		return nil, fmt.Errorf("failed to run command: %w", err)
	}
	return &piece{Writer: ps.p.NewWriter(w), name: name, filter: pid}, nil
}

func (ps *pieces) finish(out *piece) error {
	if err := out.Close(); err != nil && (out.filter == 0 || err != abi.EPIPE) {
		return fmt.Errorf("%s: %w", command.QuoteIfNeeded(out.name), err)
	}
	if out.filter == 0 {
		return nil
	}
	_, status, err := ps.p.Wait(out.filter, 0)
	if status.Code != 0 && status.Signal != abi.SIGPIPE {
		return command.Exitf(status.Code, "with FILE=%s, exit %d from command: %s", command.QuoteIfNeeded(out.name), status.Code, ps.filter)
	}
	return err
}
