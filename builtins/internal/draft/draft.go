// Package draft replaces a file by a new version, for the commands that edit in place.
package draft

import (
	"errors"
	"path"

	"github.com/nacre-sh/nacre/internal/abi"
	"github.com/nacre-sh/nacre/internal/guest/command"
)

// File is the new version of a file. It is written beside the old one, and takes its place by one
// rename, so that no failure leaves the file half written.
type File struct {
	// Writer takes the new contents.
	Writer *command.Writer
	// Target is the file to be replaced.
	Target string

	p    *command.Proc
	path string
	mode abi.Mode
}

// New starts a new version of the open file in.
func New(p *command.Proc, in *command.Reader) (*File, error) {
	stat, err := p.Fstat(in.FD())
	if err != nil || !stat.Mode.IsRegular() {
		return nil, errors.New("couldn't edit " + in.Name + ": not a regular file")
	}
	dir, _ := path.Split(in.Name)
	if dir == "" {
		dir = "./"
	}
	for {
		name := dir + p.Name + p.RandomLetters(6)
		fd, err := p.Open(name, abi.OpenWrite|abi.OpenCreate|abi.OpenExclusive, 0o600)
		if err == nil {
			return &File{Writer: p.NewWriter(fd), Target: in.Name, p: p, path: name, mode: stat.Mode.Perm()}, nil
		}
		if err != abi.EEXIST {
			return nil, errors.New("couldn't open temporary file " + name + ": " + err.Error())
		}
	}
}

// Commit puts the draft in place of the file, which is kept as backup unless that is its own name.
func (d *File) Commit(backup string) error {
	if err := d.Writer.Close(); err != nil {
		return errors.New("couldn't write to " + d.path + ": " + err.Error())
	}
	if err := d.p.Chmod(d.path, d.mode); err != nil {
		return errors.New("preserving permissions for " + command.QuoteValue(d.path) + ": " + err.Error())
	}
	if backup != d.Target {
		if err := d.p.Rename(d.Target, backup); err != nil {
			return errors.New("cannot rename " + d.Target + ": " + err.Error())
		}
	}
	err := d.p.Rename(d.path, d.Target)
	if err == nil {
		return nil
	}
	if backup != d.Target {
		_ = d.p.Rename(backup, d.Target) // if this fails too, the backup still holds the file
	}
	return errors.New("cannot rename " + d.path + ": " + err.Error())
}

// Discard removes a draft that is not to be committed. A failure is already being reported.
func (d *File) Discard() { _ = d.p.Unlink(d.path) }
