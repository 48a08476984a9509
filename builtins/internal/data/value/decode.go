package value

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
)

// RecordSeparator starts each value of a JSON text sequence (RFC 7464).
const RecordSeparator = 0x1e

// maxDepth bounds the nesting of input. As in jq, an object counts twice.
const maxDepth = 256

// Decoder reads a series of JSON values. It accepts what jq does, and words its errors alike.
type Decoder struct {
	// Events yields [path, leaf] for each leaf and [path] after each container, and builds no containers.
	Events bool
	// Sequence reads a JSON text sequence, in which reading can go on after an error.
	Sequence bool

	scanner
	order   *Order
	started bool

	open    []container
	depth   int
	keys    []string // of the open objects
	items   Array    // of the open containers
	pending Value    // read, but not yet followed by a comma or bracket
	held    bool     // whether there is a pending value
	queue   Array    // results that are ready
	// shapes holds, by depth, the keys of the last object there. The next one often has the same.
	shapes [][]string
}

// container is an array or object that is being read.
type container struct {
	object, keyed       bool // keyed: between a colon and the next comma
	firstKey, firstItem int
	count               int
}

// streamed stands for a container whose events have been given.
type streamed struct{}

// NewDecoder returns a Decoder for the chunks that more returns, until an empty one.
func NewDecoder(order *Order, more func() []byte) *Decoder {
	return &Decoder{order: order, scanner: scanner{more: more}}
}

// ParseAll returns all the values in text.
func (o *Order) ParseAll(text []byte) (Array, error) {
	d := NewDecoder(o, func() (chunk []byte) {
		chunk, text = text, nil
		return chunk
	})
	values := Array{}
	for {
		v, err := d.Next()
		if err == io.EOF {
			return values, nil
		} else if err != nil {
			return nil, err
		}
		values = append(values, v)
	}
}

// Parse returns the one value in text.
func (o *Order) Parse(text string) (Value, error) {
	values, err := o.ParseAll([]byte(text))
	switch {
	case err != nil:
	case len(values) == 0:
		err = errors.New("Expected JSON value")
	case len(values) > 1:
		err = errors.New("Unexpected extra JSON values")
	default:
		return values[0], nil
	}
	return nil, fmt.Errorf("%w (while parsing '%s')", err, text)
}

// Next returns the next value, or io.EOF.
func (d *Decoder) Next() (Value, error) {
	if !d.started {
		if err := d.start(); err != nil {
			return nil, err
		}
	}
	for len(d.queue) == 0 {
		if err := d.step(); err != nil {
			return nil, d.fail(err)
		}
	}
	v := d.queue[0]
	d.queue = slices.Delete(d.queue, 0, 1)
	return v, nil
}

func (d *Decoder) start() error {
	const mark = "\ufeff"
	if d.started = true; d.fill() && bytes.HasPrefix(d.buf, []byte(mark)) {
		d.buf = d.buf[len(mark):]
	}
	if d.Sequence && len(d.buf) > 0 && !d.skipPast(RecordSeparator) {
		return d.locate(errors.New("Unfinished abandoned text"))
	}
	return nil
}

var errTruncated = errors.New("Truncated value")

// fail locates an error, and drops the rest of the value.
func (d *Decoder) fail(err error) error {
	if err == io.EOF {
		return err
	}
	located := d.locate(err)
	d.open, d.keys, d.items, d.queue, d.depth, d.held = nil, nil, nil, nil, 0, false
	if d.Sequence && err != errTruncated {
		if !d.ended {
			located = fmt.Errorf("%w (need RS to resync)", located)
		}
		d.skipPast(RecordSeparator)
	}
	return located
}

// step reads one token.
func (d *Decoder) step() (err error) {
	c, ok := d.skipSpace()
	switch {
	case !ok && len(d.open) > 0:
		return errors.New("Unfinished JSON term")
	case !ok:
		return io.EOF
	case c == '"':
		var text []byte
		if text, err = d.quoted(); err == nil {
			err = d.acceptString(text)
		}
	case isStructural(c):
		d.at++
		err = d.structure(c)
	case c == RecordSeparator && d.Sequence:
		if d.at++; len(d.open) > 0 {
			err = errTruncated
		}
	default:
		err = d.acceptLiteral()
	}
	if err == nil && d.held && len(d.open) == 0 {
		d.give(d.pending)
	}
	return err
}

// give takes the pending value: as a result, or as the next item of the innermost container.
func (d *Decoder) give(v Value) {
	d.pending, d.held = nil, false
	switch _, done := v.(streamed); {
	case done:
	case d.Events:
		d.queue = append(d.queue, Array{d.path(), v})
	case len(d.open) == 0:
		d.queue = append(d.queue, v)
	default:
		d.items = append(d.items, v)
	}
}

func (d *Decoder) path() Array {
	path := make(Array, len(d.open))
	for i, c := range d.open {
		if path[i] = c.count; c.object {
			path[i] = d.keys[c.firstKey]
		}
	}
	return path
}

var errNoSeparator = errors.New("Expected separator between values")

func (d *Decoder) accept(v Value) error {
	if d.held {
		return errNoSeparator
	}
	d.pending, d.held = v, true
	return nil
}

func (d *Decoder) acceptString(text []byte) error {
	// A key that the last such object had too needs no memory, nor any check.
	if n := len(d.open) - 1; n >= 0 && n < len(d.shapes) && !d.held && d.at < len(d.buf) && d.buf[d.at] == ':' {
		c, shape := &d.open[n], d.shapes[n]
		if c.object && !c.keyed && c.count < len(shape) && shape[c.count] == string(text) {
			d.at++
			d.keys, c.keyed = append(d.keys, shape[c.count]), true
			return nil
		}
	}
	return d.accept(Text(text))
}

func (d *Decoder) acceptLiteral() error {
	word, next := d.word(d.Sequence)
	v, err := parseLiteral(word)
	if err == nil {
		err = d.accept(v)
	}
	switch top := len(d.open) == 0; {
	case err != nil || top && isSpace(next):
		d.advance() // jq sees that a word has ended only at the byte after it
	case top && d.Sequence && (d.ended || next == RecordSeparator) && Type(v) == "number":
		return errors.New("Potentially truncated top-level numeric value")
	case top && isStructural(next) && next != '[' && next != '{':
		d.at++
		return d.structure(next)
	}
	return err
}

func parseLiteral(word []byte) (Value, error) {
	switch {
	case string(word) == "true":
		return true, nil
	case string(word) == "false":
		return false, nil
	case string(word) == "null":
		return nil, nil
	case word[0] == 't' || word[0] == 'f' || word[0] == 'n':
		return nil, errors.New("Invalid literal")
	}
	if v, ok := ParseNumber(word); ok {
		return v, nil
	}
	return nil, errors.New("Invalid numeric literal")
}

func (d *Decoder) structure(c byte) error {
	switch c {
	case '[', '{':
		return d.enter(c == '{')
	case ':':
		return d.colon()
	case ',':
		if !d.held || len(d.open) == 0 {
			return errors.New("Expected value before ','")
		}
		return d.endItem(false)
	}
	return d.leave(c)
}

func (d *Decoder) enter(object bool) error {
	if d.depth >= maxDepth {
		return errors.New("Exceeds depth limit for parsing")
	}
	if d.held {
		return errNoSeparator
	}
	if n := len(d.open) - 1; d.Events && n >= 0 && d.open[n].object && !d.open[n].keyed {
		return errNoPair // its events would have no path
	}
	if d.depth++; object {
		d.depth++
	}
	d.open = append(d.open, container{object: object, firstKey: len(d.keys), firstItem: len(d.items)})
	return nil
}

func (d *Decoder) colon() error {
	key, isString := d.pending.(string)
	switch n := len(d.open) - 1; {
	case !d.held || n < 0:
		return errors.New("Expected string key before ':'")
	case !d.open[n].object || d.open[n].keyed:
		return errors.New("':' not as part of an object")
	case !isString:
		return errors.New("Object keys must be strings")
	default:
		d.keys, d.open[n].keyed, d.held = append(d.keys, key), true, false
		return nil
	}
}

var errNoPair = errors.New("Objects must consist of key:value pairs")

func (d *Decoder) endItem(last bool) error {
	c := &d.open[len(d.open)-1]
	if c.object && !c.keyed {
		return errNoPair
	}
	if d.give(d.pending); d.Events {
		if last {
			d.queue = append(d.queue, Array{d.path()})
		}
		d.keys = d.keys[:c.firstKey]
	}
	c.keyed = false
	c.count++
	return nil
}

func (d *Decoder) leave(bracket byte) error {
	n, object := len(d.open)-1, bracket == '}'
	switch {
	case n >= 0 && object && d.held && !d.open[n].object:
		return errNoPair
	case n < 0 || d.open[n].object != object || d.open[n].keyed && !d.held:
		return fmt.Errorf("Unmatched '%c'", bracket)
	case d.held:
		if err := d.endItem(true); err != nil {
			return err
		}
	case d.open[n].count > 0 && object:
		return errors.New("Expected another key-value pair")
	case d.open[n].count > 0:
		return errors.New("Expected another array element")
	}
	c := d.open[n]
	d.pending, d.held = d.build(c, n), true
	d.open, d.keys, d.items = d.open[:n], d.keys[:c.firstKey], d.items[:c.firstItem]
	if d.depth--; object {
		d.depth--
	}
	return nil
}

func (d *Decoder) build(c container, depth int) Value {
	keys, items := d.keys[c.firstKey:], d.items[c.firstItem:]
	switch {
	case d.Events && c.count > 0:
		return streamed{}
	case !c.object:
		return append(make(Array, 0, len(items)), items...)
	}
	for len(d.shapes) <= depth {
		d.shapes = append(d.shapes, nil)
	}
	if !slices.Equal(d.shapes[depth], keys) {
		d.shapes[depth] = slices.Clone(keys)
	}
	if object := d.order.Make(d.shapes[depth], items...); len(object) == len(keys) {
		return object
	}
	b := d.order.New() // a repeated key keeps its first place
	for i, key := range keys {
		b.Set(key, items[i])
	}
	return b.Done()
}
