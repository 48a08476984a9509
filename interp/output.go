package interp

import (
	"fmt"
	"io"
	"slices"
	"unicode/utf8"

	"github.com/nacre-sh/nacre/internal/kernel"
	"github.com/nacre-sh/nacre/internal/size"
)

// output is where a run's two streams go: to the caller's writers, or into captures.
type output struct {
	stdout, stderr io.Writer
	captured       [2]capture
	maxDiscard     int64
}

func newOutput(request *Request, keep, maxDiscard int64) *output {
	o := &output{stdout: request.Stdout, stderr: request.Stderr, maxDiscard: maxDiscard}
	o.captured = [2]capture{{output: o, keep: keep}, {output: o, keep: keep}}
	if o.stdout == nil {
		o.stdout = &o.captured[0]
	}
	if o.stderr == nil {
		o.stderr = &o.captured[1]
	}
	return o
}

// finish puts the captured streams in r, and ends standard error with any explanation.
func (o *output) finish(r *Result, explanation string) {
	r.Stdout, r.Stderr = o.captured[0].bytes(), o.captured[1].bytes()
	r.Truncated = o.discarded() > 0
	if explanation == "" {
		return
	}
	line := "nacre: " + explanation + "\n"
	if _, captured := o.stderr.(*capture); !captured {
		_, _ = io.WriteString(o.stderr, line) // the Result has the reason too
		return
	}
	if n := len(r.Stderr); n > 0 && r.Stderr[n-1] != '\n' {
		line = "\n" + line
	}
	r.Stderr = append(r.Stderr, line...)
}

func (o *output) discarded() int64 { return o.captured[0].excess() + o.captured[1].excess() }

// capture holds a stream, or its start and end if it is longer than keep.
type capture struct {
	output *output
	keep   int64
	total  int64
	head   []byte // the first keep bytes
	tail   []byte // what follows them, or at least its last keep/2 bytes
}

func (c *capture) excess() int64 { return max(0, c.total-c.keep) }

func (c *capture) Write(b []byte) (int, error) {
	c.total += int64(len(b))
	fits := min(int64(len(b)), c.keep-int64(len(c.head)))
	c.head = append(c.head, b[:fits]...)
	rest := b[fits:]
	if len(rest) == 0 {
		return len(b), nil
	}
	if int64(len(c.tail)+len(rest)) > c.keep {
		rest = last(rest, c.keep/2)
		c.tail = c.tail[:copy(c.tail, last(c.tail, c.keep/2-int64(len(rest))))]
	}
	c.tail = append(c.tail, rest...)
	if limit := c.output.maxDiscard; c.output.discarded() > limit {
		return len(b), &kernel.Stop{Cause: kernel.OverLimit, Message: "too much output: the limit of " +
			size.Format(limit) + " on discarded output was reached; narrow it with head or grep"}
	}
	return len(b), nil
}

func last(b []byte, n int64) []byte { return b[max(0, int64(len(b))-n):] }

func (c *capture) bytes() []byte {
	if c.excess() == 0 {
		return c.head
	}
	half := c.keep / 2
	end := last(c.tail, half)
	end = withoutLeadingFragment(slices.Concat(last(c.head, half-int64(len(end))), end))
	start := withoutTrailingFragment(c.head[:c.keep-half])
	omitted := c.total - int64(len(start)+len(end))
	return slices.Concat(start, fmt.Appendf(nil, "\n[… %d bytes omitted …]\n", omitted), end)
}

// withoutTrailingFragment drops a character that a cut has left unfinished.
func withoutTrailingFragment(b []byte) []byte {
	for i := len(b) - 1; i >= max(0, len(b)-utf8.UTFMax+1); i-- {
		if utf8.RuneStart(b[i]) {
			if !utf8.FullRune(b[i:]) {
				return b[:i]
			}
			break
		}
	}
	return b
}

// withoutLeadingFragment drops the rest of a character that began before a cut.
func withoutLeadingFragment(b []byte) []byte {
	for range utf8.UTFMax - 1 {
		if len(b) > 0 && !utf8.RuneStart(b[0]) {
			b = b[1:]
		}
	}
	return b
}
