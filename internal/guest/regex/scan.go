package regex

import (
	"unsafe"

	"github.com/nacre-sh/nacre/internal/guest/bulk"
)

// walk follows plain links from row over b[at:], and returns where it had to stop. It is the inner
// loop of every search, kept free of calls so that a guest runs it well.
func walk(table []link, columns *[256]uint8, row link, b []byte, at int) (link, int) {
	// Four steps at a time and without checks, since the table holds only offsets of its own rows.
	rows, text := unsafe.Pointer(unsafe.SliceData(table)), unsafe.Pointer(unsafe.SliceData(b))
	for ; at+4 <= len(b); at += 4 {
		four := (*[4]byte)(unsafe.Add(text, at))
		first := *(*link)(unsafe.Add(rows, 4*(int(row)+int(columns[four[0]]))))
		if first <= 0 {
			return row, at
		}
		second := *(*link)(unsafe.Add(rows, 4*(int(first)+int(columns[four[1]]))))
		if second <= 0 {
			return first, at + 1
		}
		third := *(*link)(unsafe.Add(rows, 4*(int(second)+int(columns[four[2]]))))
		if third <= 0 {
			return second, at + 2
		}
		if row = *(*link)(unsafe.Add(rows, 4*(int(third)+int(columns[four[3]])))); row <= 0 {
			return third, at + 3
		}
	}
	for ; at < len(b); at++ {
		next := table[int(row)+int(columns[b[at]])]
		if next <= 0 {
			break
		}
		row = next
	}
	return row, at
}

// cross returns the link from row for the character at b[at], and that character's length.
func (a *automaton) cross(row link, b []byte, at int) (next link, size int) {
	if at == len(b) {
		return a.follow(row, endOfText), 1
	}
	if next = a.table[int(row)+int(a.alphabet.columns[b[at]])]; next != unknown {
		return next, 1
	}
	r, size := a.prog.decode(b[at:])
	return a.follow(row, r), size
}

// scan returns the end of the first match that starts at or after from, or -1. For findAny it is
// the earliest place at which any match ends.
func (a *automaton) scan(b []byte, from int) int {
	behind := sideOther
	if a.prog.assertions {
		behind = a.prog.sideBefore(b, from)
	}
	end := -1
	for row, at := a.start(behind), from; at <= len(b); {
		row, at = walk(a.table, &a.alphabet.columns, row, b, at)
		next, size := a.cross(row, b, at)
		if row = next; next < 0 {
			row = -next
			flags := a.flags(row)
			if flags&flagMatched != 0 {
				end = at
			}
			if flags&flagDead != 0 || a.kind == findAny {
				break
			}
			// A pattern that ends in a loop stays in one state, and matches at every step.
			for table, columns := a.table, &a.alphabet.columns; at+size < len(b) && table[int(row)+int(columns[b[at+size]])] == next; size++ {
				end = at + size
			}
		}
		at += size
	}
	return end
}

// scanBack returns the start, not before from, of the longest match that ends at end.
func (a *automaton) scanBack(b []byte, from, end int) int {
	behind := sideOther
	if a.prog.assertions {
		behind = a.prog.sideAfter(b, end)
	}
	start := from
	for row, at := a.start(behind), end; at >= from; {
		next, size := unknown, 1
		if at > 0 {
			next = a.table[int(row)+int(a.alphabet.columns[b[at-1]])]
		}
		if next == unknown {
			r := endOfText
			if at > 0 {
				r, size = a.prog.decodeLast(b[:at])
			}
			next = a.follow(row, r)
		}
		if row = next; next < 0 {
			row = -next
			flags := a.flags(row)
			if flags&flagMatched != 0 {
				start = at
			}
			if flags&flagDead != 0 {
				break
			}
		}
		at -= size
	}
	return start
}

// scanLines returns an offset in the first line of b[from:] that holds a match, or -1. The offset
// may be that of the line's terminator.
func (a *automaton) scanLines(b []byte, from int) int {
	terminator := a.prog.terminator
	for row, at := a.start(a.tell(sideEdge)), from; at <= len(b); {
		row, at = walk(a.table, &a.alphabet.columns, row, b, at)
		if at == len(b) && b[at-1] == terminator {
			break
		}
		next, size := a.cross(row, b, at)
		switch {
		case next > 0:
			row, at = next, at+size
		case a.flags(-next)&flagMatched != 0:
			return at
		default:
			n := bulk.IndexByte(b[at:], terminator)
			if n < 0 {
				return -1
			}
			row, at = a.start(a.tell(sideEdge)), at+n+1
		}
	}
	return -1
}
