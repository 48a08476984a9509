package compare

import (
	"bytes"
	"errors"
	"strconv"

	"github.com/nacre-sh/nacre/internal/diff"
	"github.com/nacre-sh/nacre/internal/guest/command"
)

// diff3Command compares or merges three files.
type diff3Command struct {
	merge, text, tab, short, script bool
	labels                          []string

	out   *command.Writer
	files [3]diff.Text
}

// The three files, in the order of the operands. A block's odd one out may also be all.
const (
	mine = iota
	older
	yours
	allFiles
)

// block is a place where the files differ, as lines of each.
type block [3]diff.Range

func (c *diff3Command) Declare(d *command.Decl) {
	d.Usage("[OPTION]... MYFILE OLDFILE YOURFILE", "Show how three files differ, or merge into MYFILE the changes from OLDFILE to YOURFILE.")
	d.FailureStatus(statusTrouble)
	d.Flag("-m, --merge", "print the merged file, with marks around conflicts").On(&c.merge)
	d.Flag("-A, --show-all", "with -m, show OLDFILE in conflicts too (the default)").Off(&c.short).On(&c.script)
	d.Flag("-E, --show-overlap", "with -m, do not, and accept a change that both made").On(&c.short).On(&c.script)
	d.Flag("-L, --label=LABEL", "print LABEL for the first file's name, then the next one's").Strings(&c.labels)
	d.Flag("-T, --initial-tab", "put a tab before each line").On(&c.tab)
	d.Flag("-a, --text", "compare binary files by line too").On(&c.text)
	d.Flag("-e, -3, -x, -X, -i, --ed, --easy-only, --overlap-only", "").Unsupported("use -m")
	d.Flag("--strip-trailing-cr", "").Unsupported("use dos2unix first")
	d.Note("The status is 1 if a merge has conflicts, and 2 after an error.")
}

func (c *diff3Command) Run(p *command.Proc) error {
	if c.script && !c.merge {
		return command.Unsupported("printing an ed script", "add -m")
	}
	if len(c.labels) > 3 || len(c.labels) > 0 && !c.merge {
		return usageError(p.Name, "incompatible options")
	}
	if err := checkOperands(p, 3, 3); err != nil {
		return err
	}
	var data [3][]byte
	for i, name := range p.Args {
		in, err := p.OpenInput(name)
		if err == nil && !c.text && isBinary(in) {
			err = errors.New("a binary file; use -a to compare it by line")
		}
		if err == nil {
			data[i], err = in.ReadAll()
		}
		if err != nil {
			return command.FileError(name, err)
		}
		c.files[i] = diff.Split(data[i])
	}
	c.out, c.labels = p.Out, append(c.labels, p.Args[len(c.labels):]...)
	// GNU's compares the other two with the last file, unless it merges or that is standard input.
	switch {
	case !c.merge && p.Args[yours] != "-":
		c.printBlocks(findBlocks(data, yours))
	case !c.merge:
		c.printBlocks(findBlocks(data, older))
	case p.Args[older] == "-":
		p.Status = c.printMerged(findBlocks(data, yours))
	default:
		p.Status = c.printMerged(findBlocks(data, older))
	}
	return nil
}

// findBlocks compares the other files with a common one, and joins the edits that touch in it.
func findBlocks(data [3][]byte, common int) (blocks []block) {
	var edits [3][]diff.Edit
	for i := range data {
		if i != common {
			edits[i] = diff.Compare(data[i], data[common], diff.Options{Horizon: 100}).Edits
		}
	}
	var ahead [3]int // by how many lines each file is ahead of the common one
	for {
		first, found := 0, false
		for _, list := range edits {
			if len(list) > 0 && (!found || list[0].New.Start < first) {
				first, found = list[0].New.Start, true
			}
		}
		if !found {
			return blocks
		}
		before, end := ahead, first
		for grown := true; grown; {
			grown = false
			for i, list := range edits {
				if len(list) > 0 && list[0].New.Start <= end {
					end, ahead[i] = max(end, list[0].New.End), list[0].Old.End-list[0].New.End
					edits[i], grown = list[1:], true
				}
			}
		}
		var b block
		for i := range b {
			b[i] = diff.Range{Start: first + before[i], End: end + ahead[i]}
		}
		blocks = append(blocks, b)
	}
}

func (c *diff3Command) lines(b block, file int) []byte { return c.files[file].Lines(b[file]) }

func (c *diff3Command) oddOneOut(b block) int {
	for _, odd := range [...]int{mine, older, yours} {
		if bytes.Equal(c.lines(b, (odd+1)%3), c.lines(b, (odd+2)%3)) {
			return odd
		}
	}
	return allFiles
}

func (c *diff3Command) printBlocks(blocks []block) {
	indent := "  "
	if c.tab {
		indent = "\t"
	}
	for _, b := range blocks {
		// Of two files that agree, the first is named without its lines.
		odd, order, bare := c.oddOneOut(b), [...]int{mine, older, yours}, mine
		switch odd {
		case mine:
			bare = older
		case older:
			order = [...]int{mine, yours, older}
		case allFiles:
			bare = allFiles
		}
		c.out.WriteString([...]string{"====1\n", "====2\n", "====3\n", "====\n"}[odd])
		for _, file := range order {
			place := span(b[file], ",") + "c"
			if b[file].Len() == 0 {
				place = strconv.Itoa(b[file].Start) + "a"
			}
			c.out.Printf("%d:%s\n", file+1, place)
			for n := b[file].Start; file != bare && n < b[file].End; n++ {
				line := c.files[file].Line(n)
				c.out.WriteString(indent)
				if c.out.Write(line); !hasNewline(line) {
					c.out.WriteString("\n" + diff.NoNewline)
				}
			}
		}
	}
}

func (c *diff3Command) printMerged(blocks []block) (status int) {
	done := 0
	for _, b := range blocks {
		odd := c.oddOneOut(b)
		if odd == mine || odd == older && c.short {
			continue
		}
		c.out.Write(c.files[mine].Lines(diff.Range{Start: done, End: b[mine].Start}))
		if done = b[mine].End; odd == yours {
			c.out.Write(c.lines(b, yours))
			continue
		}
		status = statusDiffers
		mark := "<<<<<<<"
		if odd == allFiles {
			c.out.Printf("%s %s\n%s", mark, c.labels[mine], c.lines(b, mine))
			mark = "|||||||"
		}
		if !c.short {
			c.out.Printf("%s %s\n%s", mark, c.labels[older], c.lines(b, older))
		}
		c.out.Printf("=======\n%s>>>>>>> %s\n", c.lines(b, yours), c.labels[yours])
	}
	c.out.Write(c.files[mine].Lines(diff.Range{Start: done, End: c.files[mine].Len()}))
	return status
}
