package shell

import "strconv"

// builtinCaller is caller, which the Runner lacks.
func builtinCaller(c *call) int {
	depth, ok := c.numericOperand(0)
	if !ok {
		return 2
	}
	at := int64(len(c.frames)) - 1 - depth
	if depth < 0 || at < 0 || at == 0 && len(c.args) > 0 {
		return 1
	}
	from := frame{source: "NULL"}
	if at > 0 {
		from = c.frames[at-1]
	}
	if c.print(strconv.Itoa(c.frames[at].callLine), " "); len(c.args) > 0 {
		c.print(from.function, " ")
	}
	c.print(from.source, "\n")
	return 0
}
