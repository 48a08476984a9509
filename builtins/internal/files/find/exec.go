package find

import (
	"errors"
	"slices"
	"strings"

	"github.com/nacre-sh/nacre/builtins/internal/files/pathname"
	"github.com/nacre-sh/nacre/builtins/internal/files/walk"
	"github.com/nacre-sh/nacre/internal/abi"
	"github.com/nacre-sh/nacre/internal/guest/command"
)

// batchBytes is how long GNU find lets a command line grow.
const batchBytes = 128 << 10

// exec reads -exec, -execdir, -ok or -okdir.
func (c *find) exec(name string) (test, error) {
	c.acts = true
	inDir, asks := strings.HasSuffix(name, "dir"), strings.HasPrefix(name, "-ok")
	for i, arg := range c.args {
		batched := arg == "+" && !asks && i > 0 && strings.Contains(c.args[i-1], "{}")
		if arg != ";" && !batched {
			continue
		}
		words := c.args[:i]
		c.args = c.args[i+1:]
		switch {
		case i == 0:
			return nil, invalidArgument(name, arg)
		case batched:
			return c.execBatched(name, words, inDir)
		}
		return func(e *walk.Entry) bool { return c.execOne(words, e, inDir, asks) }, nil
	}
	return nil, missingArgument(name)
}

// locate returns the directory in which a command is to run, and the name by which it knows e.
func locate(e *walk.Entry, inDir bool) (dir, name string) {
	switch {
	case !inDir:
		return "", e.Path()
	case e.Depth > 0:
		return e.Dir, "./" + e.Name
	case pathname.Base(e.Name) == "/":
		return "/", "/"
	}
	return pathname.Dir(e.Name), "./" + lastPart(e.Name)
}

// lastPart returns the last component of path, with a slash if any follow it.
func lastPart(path string) string {
	base := pathname.Base(path)
	if base != "/" && strings.HasSuffix(path, "/") {
		return base + "/"
	}
	return base
}

func (c *find) execOne(words []string, e *walk.Entry, inDir, asks bool) bool {
	dir, name := locate(e, inDir)
	cmd := abi.Command{Dir: dir, Args: make([]string, len(words))}
	for i, word := range words {
		cmd.Args[i] = strings.ReplaceAll(word, "{}", name)
	}
	if asks {
		if !c.p.Confirm("< " + words[0] + " ... " + e.Path() + " > ? ") {
			return false
		}
		null, _ := c.p.Open("/dev/null", abi.OpenRead, 0)
		defer c.p.Close(null)
		cmd.Files = []abi.Redirect{{To: abi.Stdin, From: null}}
	}
	return c.run(&cmd)
}

func (c *find) run(cmd *abi.Command) (succeeded bool) {
	c.flushOutputs()
	cmd.Env = c.p.Env
	status, err := c.p.RunChild(cmd)
	if err != nil {
		c.p.Warnf("%s: %v", command.QuoteValue(cmd.Args[0]), command.SpawnError(err))
	} else if status.Signal != 0 {
		c.p.Warnf("%s terminated by signal %d", command.QuoteValue(cmd.Args[0]), status.Signal)
	}
	return err == nil && status.Code == 0
}

// batch gathers the files for one -exec … {} +.
type batch struct {
	find  *find
	words []string
	dir   string
	names []string
	bytes int
}

func (c *find) execBatched(name string, words []string, inDir bool) (test, error) {
	last := len(words) - 1
	if slices.ContainsFunc(words[:last], func(word string) bool { return strings.Contains(word, "{}") }) {
		return nil, errors.New("Only one instance of {} is supported with " + name + " ... +")
	}
	if words[last] != "{}" {
		return nil, errors.New("In " + command.QuoteValue(name+" ... {} +") + " the ‘{}’ must appear by itself, but you specified " + command.QuoteValue(words[last]))
	}
	b := &batch{find: c, words: words[:last]}
	c.batches = append(c.batches, b)
	room := batchBytes - len(strings.Join(b.words, " ")) - 1
	return func(e *walk.Entry) bool {
		dir, name := locate(e, inDir)
		if dir != b.dir || b.bytes+len(name)+1 > room {
			b.flush()
		}
		b.dir, b.names, b.bytes = dir, append(b.names, name), b.bytes+len(name)+1
		return true
	}, nil
}

func (b *batch) flush() {
	if len(b.names) > 0 && !b.find.run(&abi.Command{Dir: b.dir, Args: slices.Concat(b.words, b.names)}) {
		b.find.p.Status = 1
	}
	b.names, b.bytes = b.names[:0], 0
}
