package text

import (
	"bytes"
	"encoding/binary"
	"errors"
	"math"
	"strconv"
	"strings"

	"github.com/nacre-sh/nacre/builtins/internal/ascii"
	"github.com/nacre-sh/nacre/builtins/internal/order"
	"github.com/nacre-sh/nacre/internal/guest/command"
)

const (
	sortRules      = "bdfghiMnRrV"
	blankSeparator = -1
	endOfLine      = math.MaxInt32
)

// ordering is how sort compares lines. It turns all of a line's keys into one string of bytes, once,
// and from then on only bytes are compared. Lines whose keys are equal are compared whole.
type ordering struct {
	keys           []sortKey
	global         sortKey
	separator      int
	stable, unique bool
	salt           uint64
	filtered       []byte // scratch for -d, -f and -i
}

// sortKey is a part of a line, and the rules to compare it by.
type sortKey struct {
	startField, startOffset int // from 0
	endField, endOffset     int // an offset of 0 is the end of the field
	skipStart, skipEnd      bool
	rules                   uint64 // a bit for each letter
}

func wholeLine() sortKey { return sortKey{endField: endOfLine} }

func ruleBit(letter byte) uint64 { return 1 << (letter - 'A') }

func (k *sortKey) has(letter byte) bool { return k.rules&ruleBit(letter) != 0 }

// setRules applies the letters that begin text, and returns the rest. A "b" applies to the start of
// the key, its end, or both.
func (k *sortKey) setRules(text string, start, end bool) string {
	for ; text != "" && strings.IndexByte(sortRules, text[0]) >= 0; text = text[1:] {
		if k.rules |= ruleBit(text[0]); text[0] == 'b' {
			k.skipStart, k.skipEnd = k.skipStart || start, k.skipEnd || end
		}
	}
	return text
}

func (o *ordering) addKey(spec string) error {
	invalid := func(fault string) error {
		return errors.New(fault + ": invalid field specification " + command.QuoteValue(spec))
	}
	field, offset, rest, err := parsePosition(spec, "at field start", 1)
	switch {
	case err != nil:
		return err
	case field == 0:
		return invalid("field number is zero")
	case offset == 0:
		return invalid("character offset is zero")
	}
	key := sortKey{startField: field - 1, startOffset: offset - 1, endField: endOfLine}
	if rest = key.setRules(rest, true, false); strings.HasPrefix(rest, ",") {
		if field, key.endOffset, rest, err = parsePosition(rest[1:], "after ','", 0); err != nil {
			return err
		}
		if field == 0 {
			return invalid("field number is zero")
		}
		key.endField, rest = field-1, key.setRules(rest, false, true)
	}
	if rest != "" {
		return invalid("stray character in field spec")
	}
	o.keys = append(o.keys, key)
	return nil
}

// parsePosition reads FIELD[.OFFSET]. Where says where it stands, for the message.
func parsePosition(text, where string, defaultOffset int) (field, offset int, rest string, err error) {
	field, rest, err = parseCount(text, where)
	if err != nil || !strings.HasPrefix(rest, ".") {
		return field, defaultOffset, rest, err
	}
	offset, rest, err = parseCount(rest[1:], "after '.'")
	return field, offset, rest, err
}

func parseCount(text, where string) (n int, rest string, err error) {
	digits, rest := ascii.CutDigits(strings.TrimPrefix(strings.TrimLeft(text, " \t"), "+"))
	if digits == "" {
		return 0, "", errors.New("invalid number " + where + ": invalid count at start of " + command.QuoteValue(text))
	}
	n, _ = strconv.Atoi(digits) // out of range gives the largest
	return min(n, endOfLine), rest, nil
}

func (o *ordering) setSeparator(text string) error {
	switch {
	case text == "":
		return errors.New("empty tab")
	case text == `\0`:
		text = "\x00"
	case len(text) > 1:
		return errors.New("multi-character tab " + command.QuoteValue(text))
	}
	if o.separator != blankSeparator && o.separator != int(text[0]) {
		return errors.New("incompatible tabs")
	}
	o.separator = int(text[0])
	return nil
}

// finish hands the global rules to the keys that have none, and checks them.
func (o *ordering) finish() error {
	if len(o.keys) == 0 && o.global.rules&^ruleBit('r') != 0 {
		o.keys = append(o.keys, wholeLine())
	}
	for i := range o.keys {
		key := &o.keys[i]
		if key.rules == 0 {
			key.rules, key.skipStart, key.skipEnd = o.global.rules, o.global.skipStart, o.global.skipEnd
		}
		if key.has('d') {
			key.rules &^= ruleBit('i')
		}
		if len(key.letters("ghMn"))+min(len(key.letters("diRV")), 1) > 1 {
			return incompatible(key.letters("dfghiMnRV"))
		}
	}
	return nil
}

// letters returns those of candidates that are rules of k.
func (k *sortKey) letters(candidates string) (found string) {
	for i := range len(candidates) {
		if k.has(candidates[i]) {
			found += candidates[i : i+1]
		}
	}
	return found
}

func incompatible(letters string) error {
	return errors.New("options '-" + letters + "' are incompatible")
}

// breaksTies reports whether lines with equal keys are compared whole.
func (o *ordering) breaksTies() bool { return len(o.keys) == 0 || !o.stable && !o.unique }

// keyedLine is a line without its delimiter, and its keys.
type keyedLine struct{ line, key []byte }

func (l *keyedLine) copyFrom(other *keyedLine) {
	l.line, l.key = append(l.line[:0], other.line...), append(l.key[:0], other.key...)
}

func (o *ordering) compare(a, b *keyedLine) int {
	if len(o.keys) > 0 {
		if result := bytes.Compare(a.key, b.key); result != 0 || !o.breaksTies() {
			return result
		}
	}
	if o.global.has('r') {
		a, b = b, a
	}
	return bytes.Compare(a.line, b.line)
}

// appendKeys appends the bytes that stand for all of line's keys.
func (o *ordering) appendKeys(b, line []byte) []byte {
	for i := range o.keys {
		key, start := &o.keys[i], len(b)
		text := o.extract(key, line)
		if key.has('d') || key.has('f') || key.has('i') {
			text = o.filter(key, text)
		}
		switch {
		case key.has('n'):
			b = order.AppendDecimal(b, text)
		case key.has('h'):
			b = order.AppendSize(b, text)
		case key.has('g'):
			b = order.AppendFloat(b, text)
		case key.has('M'):
			b = order.AppendMonth(b, text)
		case key.has('R'):
			b = order.AppendText(binary.BigEndian.AppendUint64(b, o.hash(text)), text)
		case key.has('V'):
			b = order.AppendVersion(b, text)
		default:
			b = order.AppendText(b, text)
		}
		if key.has('r') {
			order.Invert(b[start:])
		}
	}
	return b
}

func (o *ordering) extract(key *sortKey, line []byte) []byte {
	start, end := 0, len(line)
	if key.startField > 0 {
		start = o.fieldStart(line, key.startField)
	}
	if key.skipStart {
		start = ascii.SkipBlanks(line, start)
	}
	switch {
	case key.endField == endOfLine:
	case key.endOffset > 0:
		if end = o.fieldStart(line, key.endField); key.skipEnd {
			end = ascii.SkipBlanks(line, end)
		}
		end = min(end+key.endOffset, len(line))
	case o.separator == blankSeparator:
		end = skipFields(line, key.endField+1)
	case key.endField == key.startField && !key.skipStart:
		end = fieldEnd(line, start, byte(o.separator))
	default:
		end = fieldEnd(line, o.fieldStart(line, key.endField), byte(o.separator))
	}
	return line[min(start+key.startOffset, end):end]
}

func (o *ordering) fieldStart(line []byte, field int) int {
	if o.separator == blankSeparator {
		return skipFields(line, field)
	}
	i := 0
	for ; field > 0 && i < len(line); field-- {
		i = fieldEnd(line, i, byte(o.separator)) + 1
	}
	return min(i, len(line))
}

func (o *ordering) filter(key *sortKey, text []byte) []byte {
	dictionary, printable, fold := key.has('d'), key.has('i'), key.has('f')
	kept := o.filtered[:0]
	for _, c := range text {
		if dictionary && !ascii.IsBlank(c) && !ascii.IsDigit(c) && !ascii.IsLetter(c) || printable && (c < ' ' || c > '~') {
			continue
		}
		if fold {
			c = ascii.Upper(c)
		}
		kept = append(kept, c)
	}
	o.filtered = kept
	return kept
}

// hash is FNV-1a from a random start, with its bits then mixed.
func (o *ordering) hash(text []byte) uint64 {
	h := o.salt
	for _, c := range text {
		h = (h ^ uint64(c)) * 0x100000001b3
	}
	return mix(h)
}

// mix is the last step of the SplitMix64 generator.
func mix(h uint64) uint64 {
	h = (h ^ h>>30) * 0xbf58476d1ce4e5b9
	h = (h ^ h>>27) * 0x94d049bb133111eb
	return h ^ h>>31
}
