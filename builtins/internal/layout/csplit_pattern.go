package layout

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/nacre-sh/nacre/internal/guest/command"
	"github.com/nacre-sh/nacre/internal/guest/regex"
)

// cutPoint is a PATTERN of csplit: a line number, or else a pattern with an offset.
type cutPoint struct {
	text         string
	line, offset int
	pattern      *regex.Regexp
	skip         bool
	// repeat is how many more times to cut, or -1 for as many as there can be.
	repeat int
}

func parseCuts(p *command.Proc, args []string) (cuts []cutPoint, err error) {
	lastLine := 0
	for ; len(args) > 0; args = args[1:] {
		cut := cutPoint{text: args[0]}
		if strings.HasPrefix(cut.text, "/") || strings.HasPrefix(cut.text, "%") {
			err = cut.parseMatch(p)
		} else if err = cut.parseLine(p, lastLine); err == nil {
			lastLine = cut.line
		}
		if err == nil && len(args) > 1 && strings.HasPrefix(args[1], "{") {
			args = args[1:]
			err = cut.parseRepeat(args[0])
		}
		if err != nil {
			return nil, err
		}
		cuts = append(cuts, cut)
	}
	return cuts, nil
}

func (c *cutPoint) parseLine(p *command.Proc, last int) error {
	n, err := strconv.ParseUint(c.text, 10, 31)
	switch c.line = int(n); {
	case err != nil:
		return fmt.Errorf("%s: invalid pattern", command.QuoteValue(c.text))
	case n == 0:
		return fmt.Errorf("%s: line number must be greater than zero", c.text)
	case c.line < last:
		return fmt.Errorf("line number %s is smaller than preceding line number, %d", command.QuoteValue(c.text), last)
	case c.line == last:
		p.Warnf("warning: line number %s is the same as preceding line number", command.QuoteValue(c.text))
	}
	return nil
}

func (c *cutPoint) parseMatch(p *command.Proc) (err error) {
	end := strings.LastIndexByte(c.text, c.text[0])
	if end == 0 {
		return fmt.Errorf("%s: closing delimiter '%c' missing", c.text, c.text[0])
	}
	c.skip = c.text[0] == '%'
	if c.pattern, err = regex.Compile(c.text[1:end], regex.Options{Syntax: regex.Basic, Bytes: !p.UTF8()}); err != nil {
		return fmt.Errorf("%s: invalid regular expression: %w", command.QuoteValue(c.text), err)
	}
	if offset := c.text[end+1:]; offset != "" {
		n, err := strconv.ParseInt(offset, 10, 32)
		if err != nil {
			return fmt.Errorf("%s: integer expected after delimiter", command.QuoteValue(c.text))
		}
		c.offset = int(n)
	}
	return nil
}

func (c *cutPoint) parseRepeat(text string) error {
	open, closed := strings.CutSuffix(text, "}")
	n, err := strconv.ParseUint(open[1:], 10, 31)
	switch c.repeat = int(n); {
	case !closed:
		return fmt.Errorf("%s: '}' is required in repeat count", command.QuoteValue(text))
	case text == "{*}":
		c.repeat = -1
	case err != nil:
		return fmt.Errorf("%s}: integer required between '{' and '}'", command.QuoteValue(open))
	}
	return nil
}
