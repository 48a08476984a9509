// Package filemode reads and writes file modes as chmod and ls spell them.
package filemode

import (
	"strconv"
	"strings"

	"github.com/nacre-sh/nacre/internal/abi"
)

// The bits beyond read, write and execute.
const (
	SetUID abi.Mode = 0o4000
	SetGID abi.Mode = 0o2000
	Sticky abi.Mode = 0o1000
)

// TypeLetter returns the first letter of a long listing.
func TypeLetter(m abi.Mode) byte { return "?pc?d?b?-?l?s???"[m.Type()>>12] }

// Append appends the ten letters of a long listing, such as drwxr-xr-x.
func Append(b []byte, m abi.Mode) []byte {
	b = append(b, TypeLetter(m))
	for class, executes := range [...]string{"-xSs", "-xSs", "-xTt"} {
		bits := m >> (6 - 3*class)
		execute := bits & 1
		if m&(SetUID>>class) != 0 {
			execute += 2
		}
		b = append(b, "-r"[bits>>2&1], "-w"[bits>>1&1], executes[execute])
	}
	return b
}

// String is Append to nothing.
func String(m abi.Mode) string { return string(Append(nil, m)) }

// Indicator returns the mark that ls -F puts after a name, if any.
func Indicator(m abi.Mode) string {
	switch m.Type() {
	case abi.ModeDir:
		return "/"
	case abi.ModeSymlink:
		return "@"
	case abi.ModeFIFO:
		return "|"
	case abi.ModeSocket:
		return "="
	case abi.ModeRegular:
		if m&0o111 != 0 {
			return "*"
		}
	}
	return ""
}

// Describe returns the kind of a file in words.
func Describe(stat *abi.Stat) string {
	switch stat.Mode.Type() {
	case abi.ModeRegular:
		if stat.Size == 0 {
			return "regular empty file"
		}
		return "regular file"
	case abi.ModeDir:
		return "directory"
	case abi.ModeSymlink:
		return "symbolic link"
	case abi.ModeChar:
		return "character special file"
	case abi.ModeBlock:
		return "block special file"
	case abi.ModeFIFO:
		return "fifo"
	case abi.ModeSocket:
		return "socket"
	}
	return "weird file"
}

// Change is a parsed mode, such as 644 or u+x,go-w.
type Change []action

type action struct {
	operator byte
	who      abi.Mode // zero for all that the umask allows
	bits     abi.Mode
	copies   bool // bits selects the class whose permissions to copy
	search   bool // X
	setIDs   bool // also clears the set-ID bits of a directory, which otherwise stay
}

// Exactly returns the change to the permissions of m.
func Exactly(m abi.Mode) Change {
	return Change{{operator: '=', who: abi.ModePerm, bits: m.Perm(), setIDs: true}}
}

// Parse reads an octal or symbolic mode.
func Parse(text string) (c Change, ok bool) {
	if bits, ok := parseOctal(text); ok {
		return Change{{operator: '=', who: abi.ModePerm, bits: bits, setIDs: len(text) > 4}}, true
	}
	for clause := range strings.SplitSeq(text, ",") {
		var who abi.Mode
		for ; clause != "" && classBits(clause[0]) != 0; clause = clause[1:] {
			who |= classBits(clause[0])
		}
		for first := true; first || clause != ""; first = false {
			var a action
			if a, clause, ok = cutAction(clause, who); !ok {
				return nil, false
			}
			c = append(c, a)
		}
	}
	return c, true
}

func parseOctal(text string) (_ abi.Mode, ok bool) {
	n, err := strconv.ParseUint(text, 8, 12)
	return abi.Mode(n), err == nil
}

func classBits(letter byte) abi.Mode {
	return [...]abi.Mode{0, SetUID | 0o700, SetGID | 0o070, Sticky | 0o007, abi.ModePerm}[1+strings.IndexByte("ugoa", letter)]
}

// cutAction takes an operator and its permissions from the start of a clause.
func cutAction(clause string, who abi.Mode) (a action, rest string, ok bool) {
	if clause == "" || strings.IndexByte("+-=", clause[0]) < 0 {
		return a, "", false
	}
	a, rest = action{operator: clause[0], who: who}, clause[1:]
	if bits, ok := parseOctal(rest); ok {
		a.who, a.bits, a.setIDs = abi.ModePerm, bits, true
		return a, "", who == 0
	}
	if rest != "" && strings.IndexByte("ugo", rest[0]) >= 0 {
		a.copies, a.bits = true, classBits(rest[0])&0o777
		return a, rest[1:], true
	}
	for ; rest != ""; rest = rest[1:] {
		i := strings.IndexByte("rwxstX", rest[0])
		if i < 0 {
			break
		}
		a.bits |= [...]abi.Mode{0o444, 0o222, 0o111, SetUID | SetGID, Sticky, 0}[i]
		a.search = a.search || rest[0] == 'X'
	}
	return a, rest, true
}

// Apply returns the permissions that a file of mode m has after the change.
func (c Change) Apply(m, umask abi.Mode) abi.Mode {
	perm := m.Perm()
	for _, a := range c {
		bits := a.bits
		if a.copies {
			bits &= perm
			bits = (bits | bits>>3 | bits>>6) & 7 * 0o111
		}
		if a.search && (m.IsDir() || perm&0o111 != 0) {
			bits |= 0o111
		}
		replaced := a.who
		if a.who == 0 {
			bits, replaced = bits&^umask, abi.ModePerm
		}
		bits &= replaced
		if m.IsDir() && !a.setIDs {
			replaced &^= SetUID | SetGID
		}
		switch a.operator {
		case '=':
			perm = perm&^replaced | bits
		case '+':
			perm |= bits
		default:
			perm &^= bits
		}
	}
	return perm
}
