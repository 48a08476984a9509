package sed

import (
	"bytes"
	"io"

	"github.com/nacre-sh/nacre/builtins/internal/draft"
	"github.com/nacre-sh/nacre/internal/abi"
	"github.com/nacre-sh/nacre/internal/guest/command"
)

// input is the editor's place in its files.
type input struct {
	names    []string // of the files not yet opened
	reader   *command.Reader
	fileName string
	// block is the whole lines at hand, of which those from offset on are unread.
	block  []byte
	offset int
	blocks int64 // how many there have been
	// line is the number of the last line read. It is kept only for a program that counts lines.
	line    int64
	draft   *draft.File
	skipped bool // some file could not be opened
}

// nextLine appends a line to the pattern space, and reports whether there was one.
func (e *editor) nextLine() bool {
	if e.offset == len(e.block) && !e.nextBlock() {
		return false
	}
	rest := e.block[e.offset:]
	n := bytes.IndexByte(rest, e.delimiter)
	if e.space.terminated = n >= 0; e.space.terminated {
		e.offset++
	} else {
		n = len(rest)
	}
	e.space.text = append(e.space.text, rest[:n]...)
	e.offset += n
	e.line++
	e.replaced = false
	return true
}

// nextBlock finds more lines, in this file or a later one.
func (e *editor) nextBlock() bool {
	for !e.fill() {
		e.closeFile()
		if len(e.names) == 0 {
			return false
		}
		name := e.names[0]
		e.names = e.names[1:]
		e.openFile(name)
	}
	return true
}

// fill replaces the block, which has been read, with more of the same file.
func (e *editor) fill() bool {
	if e.reader == nil {
		return false
	}
	var err error
	if e.unbuffered {
		e.p.Out.Flush()
		e.block, err = e.readOneLine()
	} else {
		e.block, err = e.reader.Lines(e.delimiter), e.reader.Err()
	}
	e.offset = 0
	e.blocks++
	if err != nil && len(e.block) == 0 {
		name := e.reader.Name
		if name == "-" {
			name = "stdin"
		}
		e.fail("read error on " + name + ": " + err.Error())
	}
	return len(e.block) > 0
}

// readOneLine reads by the byte, to leave the rest of a pipe for the next command.
func (e *editor) readOneLine() ([]byte, error) {
	for line := e.block[:0]; ; {
		line = append(line, 0)
		last := len(line) - 1
		if n, err := e.p.Read(e.reader.FD(), line[last:]); n == 0 {
			return line[:last], err
		}
		if line[last] == e.delimiter {
			return line, nil
		}
	}
}

// atLastLine reports whether "$" selects the line just read.
func (e *editor) atLastLine() bool {
	if e.offset < len(e.block) || e.fill() {
		return false
	}
	return e.separate || !e.nextBlock()
}

func (e *editor) openReader(name string) *command.Reader {
	if name == "-" && !e.inPlace {
		return e.p.Stdin()
	}
	var err error
	if e.followLinks {
		if name, err = followLinks(e.p, name); err != nil {
			e.fail(err.Error())
		}
	}
	in, err := e.p.OpenReader(name)
	if err != nil {
		e.warn("can't read " + name + ": " + err.Error())
		e.skipped = true
	}
	return in
}

func (e *editor) openFile(name string) {
	e.fileName = name
	if e.reader = e.openReader(name); e.reader == nil {
		return
	}
	e.fileName = e.reader.Name // which may have followed a link
	if e.inPlace {
		var err error
		if e.draft, err = draft.New(e.p, e.reader); err != nil {
			e.fail(err.Error())
		}
		e.out.w, e.out.owed = e.draft.Writer, false
	}
	if e.separate {
		e.line, e.hold.text = 0, e.hold.text[:0]
		e.prog.rewind()
		e.rewindFiles()
	}
}

func (e *editor) closeFile() {
	if e.reader == nil {
		return
	}
	if !e.unbuffered {
		e.reader.Unread(len(e.block) - e.offset)
	}
	e.reader.Close()
	e.reader, e.block, e.offset = nil, nil, 0
	if e.draft != nil {
		if err := e.draft.Commit(backupName(e.draft.Target, e.backupSuffix)); err != nil {
			e.fail(err.Error())
		}
		e.draft = nil
	}
}

// dropFile passes the rest of the file unseen. A pipe must still be drained: its writer would
// otherwise die of SIGPIPE, which pipefail shows.
func (e *editor) dropFile() {
	e.offset = len(e.block)
	fd := e.reader.FD()
	if stat, err := e.p.Fstat(fd); err != nil || !stat.Mode.IsRegular() {
		for len(e.reader.Chunk()) > 0 {
			continue
		}
		return
	}
	if fd == abi.Stdin {
		e.reader.Close()                     // which seeks back over what it holds
		_, _ = e.p.SeekTo(fd, 0, io.SeekEnd) // a regular file can always seek
	}
	e.closeFile()
}
