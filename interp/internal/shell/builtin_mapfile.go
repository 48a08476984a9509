package shell

import (
	"strconv"
	"strings"

	"github.com/nacre-sh/nacre/interp/internal/shell/words"
)

// builtinMapfile is mapfile and readarray. The Runner's needs an *os.File, and has only -t and -d.
func builtinMapfile(c *call) int {
	f, ok := c.parseFlags("d:n:O:s:tu:C:c:")
	if !ok {
		return 2
	}
	count := func(letter byte, what string, least, fallback int64) int64 {
		text, given := f.value(letter)
		n, valid := parseInteger(text)
		if !given || !ok {
			return fallback
		}
		if ok = valid && n >= least; !ok {
			c.fail(text + ": invalid " + what)
		}
		return n
	}
	limit, skip := count('n', "line count", 0, 0), count('s', "line count", 0, 0)
	origin, quantum := count('O', "array origin", 0, 0), count('c', "callback quantum", 1, 5000)
	name := append(c.args, "MAPFILE")[0]
	fd, isOpen := c.inputFD(f)
	if !ok || !isOpen || !c.setArray(name, nil, f.has('O')) {
		return 1
	}
	ref, _ := c.x.Resolve(words.Ref{Name: name})
	r, delimiter := c.newReader(fd), delimiterOf(f)
	if limit == 0 {
		r.room = make([]byte, 16<<10) // all of the input is to be taken
	}
	for n := -skip; (limit == 0 || n < limit) && c.flow == running; n++ {
		line, found := r.until(delimiter)
		if !found && line == "" {
			break
		}
		if found && !f.has('t') {
			line += string([]byte{delimiter})
		}
		if line, _, _ = strings.Cut(line, "\x00"); n < 0 {
			continue
		}
		if callback, given := f.value('C'); given && (n+1)%quantum == 0 {
			c.evaluate(c.parse(callback+" "+strconv.FormatInt(origin+n, 10)+" "+words.SingleQuote(line), c.line), "")
		}
		c.x.StoreAt(c.vars.Edit(ref.Name), origin+n, line)
	}
	r.close()
	return statusOf(!c.complain(""))
}
