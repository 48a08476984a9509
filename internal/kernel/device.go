package kernel

import (
	"strconv"
	"strings"

	"github.com/nacre-sh/nacre/internal/abi"
)

// device is one of the character devices in /dev.
type device uint8

const (
	devNull device = iota + 1
	devZero
	devFull
	devRandom
)

var (
	devices = map[string]device{
		"null": devNull, "zero": devZero, "full": devFull, "random": devRandom, "urandom": devRandom,
	}
	standardStreams = map[string]abi.FD{"stdin": abi.Stdin, "stdout": abi.Stdout, "stderr": abi.Stderr}
)

func (d device) read(p *Process, b []byte) (int, error) {
	switch d {
	case devNull:
		return 0, nil
	case devRandom:
		p.Random(b)
	default:
		clear(b)
	}
	return len(b), nil
}

func (d device) write(_ *Process, b []byte) (int, error) {
	if d == devFull {
		return 0, abi.ENOSPC
	}
	return len(b), nil
}

func (device) readable() <-chan struct{} { return nil }
func (device) close() error              { return nil }
func (d device) stat() (abi.Stat, error) { return anonymousStat(abi.ModeChar|0o666, uint64(d)), nil }

// namedFile returns the open file that a name such as "stdin" or "fd/63" stands for.
func (p *Process) namedFile(name string) (*openFile, error) {
	fd, ok := standardStreams[name]
	if !ok {
		n, err := strconv.ParseInt(strings.TrimPrefix(name, "fd/"), 10, 32)
		if err != nil {
			return nil, abi.ENOENT
		}
		fd = abi.FD(n)
	}
	f, err := p.files.get(fd)
	if err != nil {
		return nil, abi.ENOENT
	}
	return f, nil
}

// openDevice opens an entry of /dev. One that names a descriptor copies it, as on the BSDs, so
// ">/dev/stderr" never empties a log.
func (p *Process) openDevice(name string, flags abi.OpenFlags) (abi.FD, error) {
	if d, ok := devices[name]; ok {
		return p.install(d, flags), nil
	}
	f, err := p.namedFile(name)
	if err != nil {
		return abi.NoFD, err
	}
	return p.files.add(f), nil
}

func (p *Process) statDevice(name string) (abi.Stat, error) {
	if d, ok := devices[name]; ok {
		return d.stat()
	}
	f, err := p.namedFile(name)
	if err != nil {
		return abi.Stat{}, err
	}
	return f.stat()
}
