package shell

// builtinHash is hash, which in the Runner finds any name. Commands are looked up afresh each
// time, so the table is always empty.
func builtinHash(c *call) int {
	f, ok := c.parseFlags("dlp:rt", "[-lr] [-p pathname] [-dt] [name ...]")
	switch {
	case !ok:
		return 2
	case f.has('p'):
		return c.unsupported("hash -p", "define a function of that name")
	case len(c.args) == 0 && f.letters == "":
		c.print("hash: hash table empty\n")
	}
	status := 0
	for _, name := range c.args {
		if found := c.meanings(name, false); len(found) == 0 {
			status = c.fail(name + ": not found")
		} else if last := found[len(found)-1]; f.has('t') && last.kind == fileMeaning {
			c.print(last.path, "\n")
		}
	}
	return status
}
