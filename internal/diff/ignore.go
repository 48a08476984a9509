package diff

// Ignore lists the differences between lines that do not count.
type Ignore struct {
	Case          bool // of ASCII letters
	AllSpace      bool
	SpaceChange   bool // the amount of white space, and any at the end
	TrailingSpace bool
	TrailingCR    bool // a carriage return before the newline
	FinalNewline  bool // whether the last line has its newline
	// TabSize, if positive, makes a tab equal the spaces that it would expand to.
	TabSize int
}

// spaceSet has a bit for each byte that is white space.
type spaceSet uint64

const (
	gitSpace spaceSet = 1<<' ' | 1<<'\t' | 1<<'\n' | 1<<'\r'
	cSpace            = gitSpace | 1<<'\v' | 1<<'\f'
)

func (s spaceSet) has(c byte) bool { return s>>c&1 != 0 }

func (s spaceSet) trimEnd(line []byte) []byte {
	for len(line) > 0 && s.has(line[len(line)-1]) {
		line = line[:len(line)-1]
	}
	return line
}

// appendKey appends the form of line in which the ignored differences are gone.
func (ig *Ignore) appendKey(key, line []byte, space spaceSet) []byte {
	start := len(key)
	line = ig.trimEnd(line, space)
	switch {
	case ig.AllSpace || ig.SpaceChange:
		for i, c := range line {
			if !space.has(c) {
				key = append(key, c)
			} else if !ig.AllSpace && !space.has(line[i+1]) {
				key = append(key, ' ')
			}
		}
	case ig.TabSize > 0:
		key = appendExpanded(key, line, ig.TabSize)
	default:
		key = append(key, line...)
	}
	if ig.Case {
		for i := start; i < len(key); i++ {
			if key[i]-'A' <= 'Z'-'A' {
				key[i] += 'a' - 'A'
			}
		}
	}
	return key
}

func (ig *Ignore) trimEnd(line []byte, space spaceSet) []byte {
	n := len(line)
	switch {
	case ig.AllSpace || ig.SpaceChange || ig.TrailingSpace:
		return space.trimEnd(line)
	case line[n-1] != '\n':
		return line
	case ig.TrailingCR && n > 1 && line[n-2] == '\r':
		return line[:n-2]
	case ig.TrailingCR || ig.FinalNewline:
		return line[:n-1]
	}
	return line
}

func appendExpanded(key, line []byte, tabSize int) []byte {
	column := 0
	for _, c := range line {
		switch c {
		case '\t':
			for range tabSize - column%tabSize {
				key = append(key, ' ')
			}
			column = 0
			continue
		case '\b':
			column = max(column-1, 0)
		case '\r':
			column = 0
		default:
			column++
		}
		key = append(key, c)
	}
	return key
}
