package ed

import "slices"

// line is a line without its newline. Marks and g follow a line by its identity.
type line struct {
	text string
	// selected says that g has yet to visit the line.
	selected bool
}

// state is what u brings back.
type state struct {
	lines    []*line
	current  int
	modified bool
}

// buffer is the text being edited. Its lines count from 1.
type buffer struct {
	state
	// previous is the state before the last command that may change the text.
	previous state
	canUndo  bool
	marks    ['z' - 'a' + 1]*line
	cut      []*line
	// unterminated is the last line of a binary file, which is written as it was: with no newline.
	unterminated *line
}

func (b *buffer) end() int { return len(b.lines) }

func (b *buffer) checkpoint() {
	b.previous, b.canUndo = state{append(b.previous.lines[:0], b.lines...), b.current, b.modified}, false
}

func (b *buffer) undo() {
	if !b.canUndo {
		panic(fault("Nothing to undo"))
	}
	b.state, b.previous = b.previous, b.state
}

// insert puts lines after a line, and makes the last of them current.
func (b *buffer) insert(after int, lines []*line) {
	if b.current = after + len(lines); len(lines) > 0 {
		b.lines = slices.Insert(b.lines, after, lines...)
		b.modified, b.canUndo = true, true
	}
}

// remove moves some lines to the cut buffer, and makes the next one current.
func (b *buffer) remove(s span) {
	b.cut = b.take(s)
	b.current = min(s.first, b.end())
}

func (b *buffer) take(s span) []*line {
	taken := slices.Clone(b.slice(s))
	for _, l := range taken {
		l.selected = false
	}
	b.lines = slices.Delete(b.lines, s.first-1, s.last)
	b.modified, b.canUndo = true, true
	return taken
}

func (b *buffer) slice(s span) []*line { return b.lines[s.first-1 : s.last] }

func (b *buffer) move(s span, after int) {
	if after >= s.first && after < s.last {
		panic(fault("Invalid destination"))
	}
	taken := b.take(s)
	if after >= s.last {
		after -= len(taken)
	}
	b.insert(after, taken)
}

func copies(lines []*line) []*line {
	made := make([]*line, len(lines))
	for i, l := range lines {
		made[i] = &line{text: l.text}
	}
	return made
}

func (b *buffer) mark(name byte) **line {
	if name < 'a' || name > 'z' {
		panic(fault("Invalid mark character"))
	}
	return &b.marks[name-'a']
}
