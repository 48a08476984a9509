package text

import (
	"strconv"

	"github.com/nacre-sh/nacre/internal/guest/printf"
)

// counter is a number kept as padded text, since adding one to that is far cheaper than formatting.
type counter struct {
	text []byte // the number, then the suffix
	last int    // the offset of the last digit, or -1 where only formatting will do

	value  int64
	spec   printf.Spec
	suffix string
}

func newCounter(value int64, spec printf.Spec, suffix string) counter {
	spec.Verb, spec.Precision = 'd', -1
	c := counter{spec: spec, suffix: suffix}
	c.set(value)
	return c
}

func (c *counter) set(value int64) {
	c.value = value
	c.text = c.spec.AppendInt(c.text[:0], value)
	switch c.last = len(c.text) - 1; {
	case value < 0:
		c.last = -1
	case c.spec.Left:
		c.last = len(strconv.FormatInt(value, 10)) - 1
	}
	c.text = append(c.text, c.suffix...)
}

func (c *counter) increment() {
	for i := c.last; i >= 0 && c.text[i] != ' '; i-- {
		if c.text[i] != '9' {
			c.text[i]++
			c.value++
			return
		}
		c.text[i] = '0'
	}
	c.set(c.value + 1)
}
