package text

import (
	"bytes"

	"github.com/nacre-sh/nacre/internal/guest/command"
)

// cursor stands at one of the sorted lines of an input, or of a run in memory.
type cursor struct {
	keyedLine
	rest []byte
	in   *command.Reader // where more comes from, if anywhere
	rank int             // among the cursors, which decides between equal lines
}

// advance moves to the next line, and reports whether there is one.
func (c *sort) advance(at *cursor) bool {
	if len(at.rest) == 0 && at.in != nil {
		at.rest = at.in.Lines(c.delimiter)
	}
	if len(at.rest) == 0 {
		return false
	}
	if end := bytes.IndexByte(at.rest, c.delimiter); end >= 0 {
		at.line, at.rest = at.rest[:end], at.rest[end+1:]
	} else {
		at.line, at.rest = at.rest, nil
	}
	if len(c.keys) > 0 {
		at.key = c.appendKeys(at.key[:0], at.line)
	}
	return true
}

func (c *sort) mergeRuns(out *command.Writer, runs []*cursor) error {
	var heap []*cursor
	for rank, run := range runs {
		if run.rank = rank; c.advance(run) {
			heap = append(heap, run)
		}
	}
	for i := len(heap)/2 - 1; i >= 0; i-- {
		c.sink(heap, i)
	}
	var printed keyedLine
	for first := true; len(heap) > 0; first = false {
		least := heap[0]
		if !c.unique || first || c.compare(&printed, &least.keyedLine) != 0 {
			out.Commit(append(append(out.Reserve(len(least.line)+1), least.line...), c.delimiter))
			if c.unique {
				printed.copyFrom(&least.keyedLine)
			}
		}
		if !c.advance(least) {
			if least.in != nil && least.in.Err() != nil {
				return readFailure(least.in)
			}
			heap[0], heap = heap[len(heap)-1], heap[:len(heap)-1]
		}
		c.sink(heap, 0)
	}
	return nil
}

// sink restores the heap's order below i.
func (c *sort) sink(heap []*cursor, i int) {
	for child := 2*i + 1; child < len(heap); i, child = child, 2*child+1 {
		if child+1 < len(heap) && c.precedes(heap[child+1], heap[child]) {
			child++
		}
		if c.precedes(heap[i], heap[child]) {
			return
		}
		heap[i], heap[child] = heap[child], heap[i]
	}
}

func (c *sort) precedes(a, b *cursor) bool {
	order := c.compare(&a.keyedLine, &b.keyedLine)
	return order < 0 || order == 0 && a.rank < b.rank
}
