package dump

func isPrintable(c byte) bool { return c-' ' < 95 }

// appendPrintable appends data with a dot for each byte that cannot be printed.
func appendPrintable(b, data []byte) []byte {
	for _, c := range data {
		if !isPrintable(c) {
			c = '.'
		}
		b = append(b, c)
	}
	return b
}

func appendRepeat(b []byte, c byte, n int) []byte {
	for ; n > 0; n-- {
		b = append(b, c)
	}
	return b
}

// appendNumber appends n in base, filled on the left to width.
func appendNumber(b []byte, n, base uint64, width int, fill byte) []byte {
	var room [64]byte
	i := len(room)
	for more := true; more; more = n > 0 {
		i--
		room[i], n = lowerHex[n%base], n/base
	}
	return append(appendRepeat(b, fill, width-(len(room)-i)), room[i:]...)
}

// word reads an integer from up to 8 bytes.
func word(data []byte, bigEndian bool) (n uint64) {
	for i, c := range data {
		if bigEndian {
			n = n<<8 | uint64(c)
		} else {
			n |= uint64(c) << (8 * i)
		}
	}
	return n
}

func signExtend(n uint64, size int) int64 { return int64(n) << (64 - 8*size) >> (64 - 8*size) }

// appendCharacter appends c as itself, as one of C's escapes or in octal.
func appendCharacter(b []byte, c byte) []byte {
	switch {
	case isPrintable(c):
		return append(b, c)
	case c == 0:
		return append(b, `\0`...)
	case c >= '\a' && c <= '\r':
		return append(b, '\\', "abtnvfr"[c-'\a'])
	}
	return append(b, '0'+c>>6, '0'+c>>3&7, '0'+c&7)
}

var controlNames = [...]string{
	"nul", "soh", "stx", "etx", "eot", "enq", "ack", "bel", "bs", "ht", "nl", "vt", "ff", "cr", "so", "si",
	"dle", "dc1", "dc2", "dc3", "dc4", "nak", "syn", "etb", "can", "em", "sub", "esc", "fs", "gs", "rs", "us", "sp",
}

// appendName appends an ASCII character, by its name if it cannot be seen.
func appendName(b []byte, c byte) []byte {
	switch {
	case c <= ' ':
		return append(b, controlNames[c]...)
	case c == 0x7f:
		return append(b, "del"...)
	}
	return append(b, c)
}
