package review

import (
	"bufio"
	"cmp"
	"compress/zlib"
	"encoding/binary"
	"errors"
	"fmt"

	"github.com/nacre-sh/nacre/vfs/internal/layer"
)

var errChanging = errors.New("the file changed while it was being read: try again")

// writeLiteral writes a whole file in git's binary form: deflated, in lines of base 85.
func (s *section) writeLiteral(out *bufio.Writer, side *layer.Side) error {
	fmt.Fprintf(out, "literal %d\n", side.Size)
	lines := &base85Lines{out: out}
	deflater, _ := zlib.NewWriterLevel(lines, zlib.BestSpeed) // the level is valid
	return cmp.Or(s.copy(deflater, side), deflater.Close(), lines.flush(), out.WriteByte('\n'))
}

const (
	// lineLengths holds the letter that starts a line of 1 to 52 bytes.
	lineLengths  = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"
	base85Digits = "0123456789" + lineLengths + "!#$%&()*+-;<=>?@^_`{|}~"
)

type base85Lines struct {
	out     *bufio.Writer
	pending [len(lineLengths)]byte
	used    int
}

func (l *base85Lines) Write(b []byte) (done int, err error) {
	for done < len(b) && err == nil {
		n := copy(l.pending[l.used:], b[done:])
		l.used, done = l.used+n, done+n
		if l.used == len(l.pending) {
			err = l.flush()
		}
	}
	return done, err
}

func (l *base85Lines) flush() error {
	if l.used == 0 {
		return nil
	}
	clear(l.pending[l.used:])
	line := append(l.out.AvailableBuffer(), lineLengths[l.used-1])
	for i := 0; i < l.used; i += 4 {
		group := binary.BigEndian.Uint32(l.pending[i:])
		for unit := uint32(85 * 85 * 85 * 85); unit > 0; unit /= 85 {
			line = append(line, base85Digits[group/unit%85])
		}
	}
	l.used = 0
	_, err := l.out.Write(append(line, '\n'))
	return err
}
