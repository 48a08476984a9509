package text

import (
	"errors"

	"github.com/nacre-sh/nacre/internal/guest/bulk"
	"github.com/nacre-sh/nacre/internal/guest/command"
)

// tr replaces, deletes or squeezes bytes.
type tr struct {
	complement, delete, squeeze, truncate bool

	table [256]byte
	fates *[256]bulk.Fate // nil if every byte is kept
}

func (c *tr) Declare(d *command.Decl) {
	d.Usage("[OPTION]... SET1 [SET2]", "Copy standard input, with each byte of SET1 replaced by its counterpart in SET2.")
	d.StopAtOperand()
	d.Flag("-c, -C, --complement", "take the bytes that are not in SET1").On(&c.complement)
	d.Flag("-d, --delete", "delete the bytes of SET1").On(&c.delete)
	d.Flag("-s, --squeeze-repeats", "print one byte for each run of a byte of the last set").On(&c.squeeze)
	d.Flag("-t, --truncate-set1", "cut SET1 to the length of SET2").On(&c.truncate)
	d.Note(`A set holds bytes, escapes such as \n and \012, ranges such as a-z, [:CLASS:] and [=c=]. ` +
		"SET2 may hold [c*] and [c*N], for repeats. As in GNU's tr, a character of several bytes is those bytes.")
}

func (c *tr) checkOperands(args []string) error {
	least, most := 1, 2
	if c.delete == c.squeeze {
		least = 2
	} else if c.delete {
		most = 1
	}
	switch {
	case len(args) == 0:
		return command.Usagef("missing operand")
	case len(args) < least && c.squeeze:
		return command.Usagef("missing operand after %s\nTwo strings must be given when both deleting and squeezing repeats.",
			command.QuoteValue(args[0]))
	case len(args) < least:
		return command.Usagef("missing operand after %s\nTwo strings must be given when translating.", command.QuoteValue(args[0]))
	case len(args) == 2 && most == 1:
		return command.Usagef("extra operand %s\nOnly one string may be given when deleting without squeezing repeats.",
			command.QuoteValue(args[1]))
	case len(args) > most:
		return command.Usagef("extra operand %s", command.QuoteValue(args[most]))
	}
	return nil
}

func (c *tr) prepare(p *command.Proc) error {
	if err := c.checkOperands(p.Args); err != nil {
		return err
	}
	sets := make([]trSet, len(p.Args))
	for i, text := range p.Args {
		var err error
		if sets[i], err = parseTrSet(text, p.Warn); err != nil {
			return err
		}
	}
	first, last := &sets[0], &sets[len(sets)-1]
	switch {
	case len(first.fills) > 0:
		return errors.New("the [c*] repeat construct may not appear in string1")
	case len(last.fills) > 1:
		return errors.New("only one [c*] repeat construct may appear in string2")
	case len(last.fills) > 0 && c.delete:
		return errors.New("the [c*] construct may appear in string2 only when translating")
	case c.complement:
		first.complement()
	}
	for i := range c.table {
		c.table[i] = byte(i)
	}
	if !c.delete && first != last {
		if err := c.pair(first, last); err != nil {
			return err
		}
	}
	if c.delete || c.squeeze {
		c.decideFates(first.members(), last.members())
	}
	return nil
}

func (c *tr) decideFates(first, last byteSet) {
	c.fates = new([256]bulk.Fate)
	for from, to := range c.table {
		if c.delete && first[from] {
			c.fates[from] = bulk.Drop
		} else if c.squeeze && last[to] {
			c.fates[from] = bulk.Squeeze
		}
	}
}

// pair brings the sets to one length, and maps the first to the second.
func (c *tr) pair(from, to *trSet) error {
	missing := from.length() - to.length()
	if len(to.fills) > 0 {
		to.runs[to.fills[0]].count, missing = max(missing, 0), min(missing, 0)
	}
	switch {
	case to.hasEquivalence:
		return errors.New("[=c=] expressions may not appear in string2 when translating")
	case to.hasOtherClass:
		return errors.New("when translating, the only character classes that may appear in\nstring2 are 'upper' and 'lower'")
	case !c.complement && !to.casesAlignWith(from):
		return errors.New("misaligned [:upper:] and/or [:lower:] construct")
	case missing <= 0 || c.truncate:
	case len(to.runs) == 0:
		return errors.New("when not truncating set1, string2 must be non-empty")
	case to.endsWithClass:
		return errors.New("when translating with string1 longer than string2,\nthe latter string must not end with a character class")
	default:
		to.runs[len(to.runs)-1].count += missing
	}
	if c.complement && from.hasClass && (to.length() != from.length() || !to.isUniform()) {
		return errors.New("when translating with complemented character classes,\nstring2 must map all characters in the domain to one")
	}
	targets, used := to.runs, int64(0)
	for _, run := range from.runs {
		// Of a repeated byte's counterparts, the last one counts.
		for used += run.count; len(targets) > 0 && used > targets[0].count; targets = targets[1:] {
			used -= targets[0].count
			if used < run.count && targets[0].count > 0 {
				c.table[run.value] = targets[0].value
			}
		}
		if len(targets) > 0 {
			c.table[run.value] = targets[0].value
		}
	}
	return nil
}

func (c *tr) Run(p *command.Proc) error {
	if err := c.prepare(p); err != nil {
		return err
	}
	in, previous := p.Stdin(), -1
	for chunk := in.Chunk(); len(chunk) > 0; chunk = in.Chunk() {
		if kept := bulk.Translate(chunk, &c.table, c.fates, previous); len(kept) > 0 {
			previous = int(kept[len(kept)-1])
			p.Out.Write(kept)
		}
	}
	if in.Err() != nil {
		return errors.New("read error: " + in.Err().Error())
	}
	return nil
}
