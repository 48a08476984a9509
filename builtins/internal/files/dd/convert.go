package dd

// converter applies the conversions that change data. Its state carries over from block to block.
type converter struct {
	lower, upper, swap bool
	block, unblock     bool
	recordSize         int64

	held           []byte // the odd byte that waits for its partner
	column, spaces int64
	truncated      int64
	out            []byte
}

func newConverter(conv words, recordSize int64) converter {
	return converter{
		lower: conv.has("lcase"), upper: conv.has("ucase"), swap: conv.has("swab"),
		block: conv.has("block") && recordSize > 0, unblock: conv.has("unblock") && recordSize > 0, recordSize: recordSize,
	}
}

func (v *converter) isIdentity() bool { return !(v.lower || v.upper || v.swap || v.block || v.unblock) }

// padding returns the byte with which sync fills a short block.
func (v *converter) padding() byte {
	if v.block || v.unblock {
		return ' '
	}
	return 0
}

// convert may change b. The result holds until the next call.
func (v *converter) convert(b []byte) []byte {
	for i := 0; (v.lower || v.upper) && i < len(b); i++ {
		if c := b[i]; v.lower && 'A' <= c && c <= 'Z' || v.upper && 'a' <= c && c <= 'z' {
			b[i] ^= 'a' - 'A'
		}
	}
	if v.swap {
		b = append(v.held, b...)
		even := len(b) &^ 1
		b, v.held = b[:even], b[even:]
		for i := 0; i < even; i += 2 {
			b[i], b[i+1] = b[i+1], b[i]
		}
	}
	return v.reshape(b)
}

// finish returns what is still held at the end of the input.
func (v *converter) finish() []byte {
	b := v.reshape(v.held)
	switch {
	case v.column == 0:
	case v.block:
		v.blockByte('\n')
		return v.out
	case v.unblock:
		return append(b, '\n')
	}
	return b
}

func (v *converter) reshape(b []byte) []byte {
	if !v.block && !v.unblock {
		return b
	}
	v.out = v.out[:0]
	for _, c := range b {
		if v.block {
			v.blockByte(c)
		} else {
			v.unblockByte(c)
		}
	}
	return v.out
}

// blockByte turns lines into records of one size.
func (v *converter) blockByte(c byte) {
	switch {
	case c == '\n':
		for ; v.column < v.recordSize; v.column++ {
			v.out = append(v.out, ' ')
		}
		v.column = 0
		return
	case v.column < v.recordSize:
		v.out = append(v.out, c)
	case v.column == v.recordSize:
		v.truncated++
	}
	v.column++
}

// unblockByte turns records into lines, without their trailing spaces.
func (v *converter) unblockByte(c byte) {
	if v.column == v.recordSize {
		v.out, v.column, v.spaces = append(v.out, '\n'), 0, 0
	}
	if v.column++; c == ' ' {
		v.spaces++
		return
	}
	for ; v.spaces > 0; v.spaces-- {
		v.out = append(v.out, ' ')
	}
	v.out = append(v.out, c)
}
