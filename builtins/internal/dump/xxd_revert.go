package dump

import (
	"io"

	"github.com/nacre-sh/nacre/builtins/internal/ascii"
	"github.com/nacre-sh/nacre/internal/guest/command"
)

// hexValue returns the value of a digit, or -1.
func hexValue(c byte) int {
	switch {
	case ascii.IsDigit(c):
		return int(c - '0')
	case c|0x20-'a' < 6:
		return int(c|0x20-'a') + 10
	}
	return -1
}

// The parts of a line of a dump.
const (
	beforeDigits = iota
	inAddress
	inData
	inText
)

// revert turns a dump into bytes. A line's data ends after its last column, or at a gap of
// three: each character that is not a digit counts one, and so does the end of a byte.
func (c *xxd) revert(p *command.Proc, out *command.Writer, in *command.Reader) error {
	if c.style != xxdNormal && c.style != xxdPlain {
		return command.Exitf(255, "Sorry, cannot revert this type of hexdump")
	}
	plain := c.style == xxdPlain
	var written, address, column int64
	part, high, gap := beforeDigits, -1, 0
	for chunk := in.Chunk(); len(chunk) > 0 && out.Err() == nil; chunk = in.Chunk() {
		for _, char := range chunk {
			digit := hexValue(char)
			if part == beforeDigits && digit >= 0 {
				if part = inData; !plain {
					part, address, column = inAddress, 0, 0
				}
			}
			switch {
			case char == '\r', plain && part != inText && ascii.IsBlank(char):
			case char == '\n':
				part, high = beforeDigits, -1
			case part == inAddress && digit >= 0:
				address = address<<4 | int64(digit)
			case part == inAddress:
				part, gap = inData, 1
			case part != inData:
			case digit < 0:
				if high, gap = -1, gap+1; gap == 3 {
					part = inText
				}
			case high < 0:
				high, gap = digit, 0
			default:
				if err := moveOutput(p, out, written, c.seek+address); err != nil {
					return err
				}
				out.WriteByte(byte(high<<4 | digit))
				address, column, high, gap = address+1, column+1, -1, 1
				if written = c.seek + address; !plain && column == c.columns {
					part = inText
				}
			}
		}
	}
	return nil
}

// moveOutput seeks, or if it cannot then fills the way with NULs.
func moveOutput(p *command.Proc, out *command.Writer, from, to int64) error {
	if from == to {
		return nil
	}
	out.Flush()
	if _, err := p.SeekTo(out.FD(), to-from, io.SeekCurrent); err == nil {
		return nil
	}
	if to < from {
		return command.Exitf(5, "Sorry, cannot seek backwards.")
	}
	for ; from < to && out.Err() == nil; from++ {
		out.WriteByte(0)
	}
	return nil
}
