package awk

import (
	"slices"
	"strings"

	"github.com/nacre-sh/nacre/builtins/internal/awk/syntax"
	"github.com/nacre-sh/nacre/internal/abi"
	"github.com/nacre-sh/nacre/internal/guest/command"
)

// streams are the files and commands that redirections have opened.
type streams struct {
	stdout stream
	stdin  *reader
	open   []*stream // oldest first
	byName map[streamName]*stream
}

// streamName tells streams apart: one name may be open for reading and for writing at once.
type streamName struct {
	name string
	use  use
}

type use uint8

const (
	writeFile use = iota
	readFile
	writeCommand
	readCommand
	coprocess
)

// stream is an open file or command.
type stream struct {
	streamName
	w   *command.Writer // nil for a file that gave up its descriptor to another
	r   *reader
	pid abi.PID
	// standard says that the descriptor is not the stream's to close, and eager that each print
	// is to be written at once.
	standard, eager bool
}

func (m *machine) register(s *stream) *stream {
	if m.byName == nil {
		m.byName = map[streamName]*stream{}
	}
	s.name = keep(s.name)
	m.byName[s.streamName], m.open = s, append(m.open, s)
	return s
}

func (m *machine) checkName(name string, op syntax.Token) {
	if name == "" {
		m.fatal("expression for `" + op.String() + "' redirection has null string value")
	}
	if strings.HasPrefix(name, "/inet") && op == syntax.TwoWay {
		m.unsupported("the network file "+name, "use a host program that the policy allows")
	}
}

// output returns the stream of a print's redirection.
func (m *machine) output(name string, op syntax.Token) *stream {
	id := streamName{name, writeFile}
	switch op {
	case syntax.Pipe:
		id.use = writeCommand
	case syntax.TwoWay:
		id.use = coprocess
	}
	s := m.byName[id]
	if s != nil && s.w != nil {
		return s
	}
	switch m.checkName(name, op); {
	case s != nil && id.use == coprocess:
		m.fatal("print: attempt to write to closed write end of two-way pipe")
	case s != nil:
		s.w = m.openWriter(name, abi.OpenAppend)
		return s
	case id.use != writeFile:
		return m.register(m.startCommand(id))
	case name == "/dev/stdout" || name == "-" || name == "/dev/fd/1":
		return &m.stdout
	case name == "/dev/stderr" || name == "/dev/fd/2":
		return m.register(&stream{streamName: id, w: m.p.NewWriter(abi.Stderr), standard: true, eager: true})
	case op == syntax.Append:
		return m.register(&stream{streamName: id, w: m.openWriter(name, abi.OpenAppend)})
	}
	return m.register(&stream{streamName: id, w: m.openWriter(name, abi.OpenTruncate)})
}

// openWriter closes other files for the time being if descriptors run out.
func (m *machine) openWriter(name string, how abi.OpenFlags) *command.Writer {
	for {
		w, err := m.p.OpenWriter(name, how|abi.OpenCreate)
		if err == nil {
			return w
		}
		oldest := slices.IndexFunc(m.open, func(s *stream) bool { return s.use == writeFile && s.w != nil && !s.standard })
		if err != abi.EMFILE || oldest < 0 {
			m.fatal("cannot redirect to `" + name + "': " + err.Error())
		}
		m.closeWriter(m.open[oldest])
	}
}

// input returns the reader of a getline's redirection.
func (m *machine) input(name string, op syntax.Token) (*reader, error) {
	id := streamName{name, readFile}
	switch op {
	case syntax.Pipe:
		id.use = readCommand
	case syntax.TwoWay:
		id.use = coprocess
	}
	if s := m.byName[id]; s != nil {
		return s.r, nil
	}
	if m.checkName(name, op); id.use != readFile {
		return m.register(m.startCommand(id)).r, nil
	}
	r, err := m.openReader(name)
	if err == nil {
		m.register(&stream{streamName: id, r: r})
	}
	return r, err
}

func (m *machine) openReader(name string) (*reader, error) {
	if name == "-" || name == "/dev/stdin" {
		if m.stdin == nil {
			m.stdin = &reader{in: m.p.Stdin()}
		}
		return m.stdin, nil
	}
	in, err := m.p.OpenReader(name)
	if err != nil {
		return nil, err
	}
	if stat, err := m.p.Fstat(in.FD()); err == nil && stat.Mode.IsDir() {
		in.Close()
		return nil, abi.EISDIR
	}
	return &reader{in: in}, nil
}

func (m *machine) closeReader(r *reader) {
	if r != m.stdin {
		r.in.Close()
	}
}

// spawn starts a command line, after all that has been printed so far.
func (m *machine) spawn(script string, files []abi.Redirect) (abi.PID, error) {
	m.flushAll()
	return m.p.Spawn(&abi.Command{
		Args: []string{"sh", "-c", script}, Env: m.environment(), SearchPath: abi.DefaultPath, Files: files,
	})
}

func (m *machine) startCommand(id streamName) *stream {
	check := func(err error) {
		if err != nil {
			m.fatal("cannot open pipe `" + id.name + "': " + err.Error())
		}
	}
	s := &stream{streamName: id, eager: id.use == coprocess}
	var files []abi.Redirect
	if id.use != readCommand {
		r, w, err := m.p.Pipe()
		check(err)
		s.w, files = m.p.NewWriter(w), append(files, abi.Redirect{To: abi.Stdin, From: r})
	}
	if id.use != writeCommand {
		r, w, err := m.p.Pipe()
		check(err)
		s.r, files = &reader{in: m.p.NewReader(r, id.name)}, append(files, abi.Redirect{To: abi.Stdout, From: w})
	}
	var err error
	s.pid, err = m.spawn(id.name, files)
	check(err)
	for _, f := range files {
		m.p.Close(f.From)
	}
	return s
}

// wait returns a command's status as system and close do.
func (m *machine) wait(pid abi.PID) int {
	_, status, err := m.p.Wait(pid, 0)
	switch {
	case err != nil:
		return m.failed(err)
	case status.Signal != 0:
		return 256 + int(status.Signal)
	}
	return status.Code
}

// failed sets ERRNO, and returns the result of a function that fails.
func (m *machine) failed(err error) int {
	m.errno.value = textValue(err.Error())
	return -1
}

func (m *machine) system(script string) int {
	pid, err := m.spawn(script, nil)
	if err != nil {
		return m.failed(err)
	}
	return m.wait(pid)
}

// write sends what a print or printf built on m.buf above mark, and takes it off.
func (m *machine) write(s *stream, mark int, verb string) {
	s.w.Write(m.buf[mark:])
	if m.buf = m.buf[:mark]; s.eager {
		s.w.Flush()
	}
	if err := s.w.Err(); err != nil {
		m.fatal(verb + ` to "` + s.name + `" failed: ` + err.Error())
	}
}

func (m *machine) flushAll() {
	m.p.Out.Flush()
	for _, s := range m.open {
		if s.w != nil {
			s.w.Flush()
		}
	}
}

// named returns the newest stream of that name, or nil.
func (m *machine) named(name string) *stream {
	for _, s := range slices.Backward(m.open) {
		if s.name == name {
			return s
		}
	}
	return nil
}

func (m *machine) flush(name string) int {
	switch s := m.named(name); {
	case name == "" || name == "/dev/stdout" || name == "/dev/stderr":
		m.flushAll()
	case s == nil || s.use == readFile || s.use == readCommand:
		m.warn("fflush: `" + name + "' is not an open file, pipe or co-process")
		return -1
	case s.w != nil:
		s.w.Flush()
	}
	return 0
}

// closeNamed is close. With end "to", it closes only the input of a coprocess.
func (m *machine) closeNamed(name, end string) int {
	m.p.Out.Flush()
	s := m.named(name)
	switch {
	case s == nil && name == "/dev/stdout":
		return 0
	case s == nil:
		m.errno.value = textValue("close of redirection that was never opened")
		return -1
	case s.use == coprocess && strings.EqualFold(end, "to"):
		m.closeWriter(s)
		return 0
	}
	return m.close(s)
}

func (m *machine) closeWriter(s *stream) {
	w := s.w
	if s.w = nil; w == nil || s.standard {
		return
	}
	if err := w.Close(); err != nil && err != abi.EPIPE {
		m.fatal(`flush to "` + s.name + `" failed: ` + err.Error())
	}
}

func (m *machine) close(s *stream) int {
	m.open = slices.DeleteFunc(m.open, func(other *stream) bool { return other == s })
	delete(m.byName, s.streamName)
	if m.closeWriter(s); s.r != nil {
		m.closeReader(s.r)
	}
	if s.pid == 0 {
		return 0
	}
	return m.wait(s.pid)
}

// closeStreams runs before the last flush of standard output, so that, as under gawk, the output
// of a command comes before what END printed.
func (m *machine) closeStreams() {
	m.at = syntax.Pos{}
	for len(m.open) > 0 {
		m.close(m.open[len(m.open)-1])
	}
}
