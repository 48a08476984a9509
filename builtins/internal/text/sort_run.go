package text

import (
	"bytes"
	"encoding/binary"
	"slices"

	"github.com/nacre-sh/nacre/internal/guest/bulk"
	"github.com/nacre-sh/nacre/internal/guest/command"
)

// Input is sorted a run at a time, and several runs are then merged. So the memory that spans and
// keys take is bounded, however large the input is.
const (
	defaultRunSize = 48 << 20
	minRunSize     = 1 << 10
	maxRunLines    = 2 << 20
)

// sorter collects sort's input.
type sorter struct {
	*sort
	pending []byte    // lines that are not yet in a run
	runs    []*cursor // sorted already

	spans    []bulk.Span
	keyBytes []byte
}

func (s *sorter) add(p *command.Proc, in *command.Reader) error {
	if s.merge {
		return s.addSorted(p, in)
	}
	defer in.Close()
	if start, size, ok := extent(p, in); ok {
		s.grow(int(min(size-start, defaultRunSize)) + 1)
	}
	for {
		if len(s.pending) == cap(s.pending) {
			s.makeRoom()
		}
		n, err := in.Read(s.pending[len(s.pending):cap(s.pending)])
		if s.pending = s.pending[:len(s.pending)+n]; err != nil {
			break
		}
	}
	if last := len(s.pending) - 1; last >= 0 && s.pending[last] != s.delimiter {
		s.pending = append(s.pending, s.delimiter)
	}
	return readFailure(in)
}

// grow makes room for n more bytes, as far as the size of a run allows. A guest's memory never
// shrinks, so it takes few and large steps.
func (s *sorter) grow(n int) {
	if size := min(max(len(s.pending)+n, 4*len(s.pending)), s.runSize); size > cap(s.pending) && n > cap(s.pending)-len(s.pending) {
		s.pending = append(make([]byte, 0, size), s.pending...)
	}
}

func (s *sorter) makeRoom() {
	if len(s.pending) < s.runSize {
		s.grow(12 << 10)
	} else if end := bytes.LastIndexByte(s.pending, s.delimiter) + 1; end > 0 {
		s.addRuns(s.pending[:end])
		s.pending = append(s.pending[:0], s.pending[end:]...)
	} else {
		s.pending = slices.Grow(s.pending, len(s.pending)) // for one long line
	}
}

// addSorted takes an input of -m, which is read only as it is merged unless it is also the output.
func (s *sorter) addSorted(p *command.Proc, in *command.Reader) error {
	run := &cursor{in: in}
	if s.outputGiven {
		input, _ := p.Fstat(in.FD())
		if output, err := p.Stat(s.output); err == nil && output.SameFile(&input) {
			run.in = nil
			run.rest, _ = in.ReadAll()
		}
	}
	if !slices.ContainsFunc(s.runs, func(other *cursor) bool { return other.in == in }) {
		s.runs = append(s.runs, run)
	}
	in.Peek(1)
	return readFailure(in)
}

// addRuns sorts whole lines into runs.
func (s *sorter) addRuns(text []byte) {
	for len(text) > 0 {
		lines, size := s.orderLines(text)
		sorted := make([]byte, size)
		_, n := bulk.Gather(sorted, text, lines, s.delimiter)
		s.runs, text = append(s.runs, &cursor{rest: sorted[:n]}), text[size:]
	}
}

func (s *sorter) write(out *command.Writer) error {
	if len(s.runs) > 0 || bulk.Count(s.pending, s.delimiter) > maxRunLines {
		s.addRuns(s.pending)
		return s.mergeRuns(out, s.runs)
	}
	if len(s.pending) == 0 {
		return nil
	}
	for lines, _ := s.orderLines(s.pending); len(lines) > 0; {
		b := out.Reserve(command.BufferSize)
		count, size := bulk.Gather(b[len(b):cap(b)], s.pending, lines, s.delimiter)
		if out.Commit(b[:len(b)+size]); count == 0 {
			out.Write(s.pending[lines[0].Start : lines[0].End+1])
			count++
		}
		lines = lines[count:]
	}
	return nil
}

// orderLines returns the first lines of text in the order to print them, and the size of those.
func (s *sorter) orderLines(text []byte) (lines []bulk.Span, size int) {
	count := min(bulk.Count(text, s.delimiter), maxRunLines)
	if count > len(s.spans) {
		s.spans = make([]bulk.Span, count)
	}
	lines = s.spans[:bulk.Split(s.spans[:count], text, s.delimiter)]
	size = int(lines[len(lines)-1].End) + 1
	if len(s.keys) > 0 {
		return s.orderByKeys(lines, text), size
	}
	return s.orderWhole(lines, text), size
}

func (s *sorter) orderWhole(lines []bulk.Span, text []byte) []bulk.Span {
	bulk.Order(lines, text, false)
	if s.unique {
		lines = withoutRepeats(lines)
	}
	if s.global.has('r') {
		slices.Reverse(lines)
	}
	return lines
}

func withoutRepeats(spans []bulk.Span) []bulk.Span {
	kept := spans[:0]
	for i := range spans {
		if !spans[i].Repeats() {
			kept = append(kept, spans[i])
		}
	}
	return kept
}

// orderByKeys points the spans at the lines' keys while it sorts them. After each key stands the
// place of its line.
func (s *sorter) orderByKeys(spans []bulk.Span, text []byte) []bulk.Span {
	const placeSize = 8
	keys := s.keyBytes[:0]
	for i := range spans {
		span, start := &spans[i], len(keys)
		if cap(keys)-start < 256 {
			// The keys so far tell how much the rest will need.
			keys = slices.Grow(keys, max(start/4, 512, min(start/(i+1)*(len(spans)-i)*9/8, 15*start)))
		}
		keys = s.appendKeys(keys, text[span.Start:span.End])
		keys = binary.LittleEndian.AppendUint64(keys, uint64(span.Start)<<32|uint64(span.End))
		span.Start, span.End = uint32(start), uint32(len(keys)-placeSize)
	}
	s.keyBytes = keys
	bulk.Order(spans, keys, !s.breaksTies())
	if s.unique {
		spans = withoutRepeats(spans)
	}
	for i := range spans {
		place := binary.LittleEndian.Uint64(keys[spans[i].End:])
		spans[i].Start, spans[i].End = uint32(place>>32), uint32(place)
	}
	if s.breaksTies() {
		s.orderTies(spans, text)
	}
	return spans
}

func (s *sorter) orderTies(lines []bulk.Span, text []byte) {
	for len(lines) > 0 {
		n := 1
		for n < len(lines) && lines[n].Repeats() {
			n++
		}
		if n > 1 {
			s.orderWhole(lines[:n], text)
		}
		lines = lines[n:]
	}
}
