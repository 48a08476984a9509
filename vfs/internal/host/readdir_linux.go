package host

import (
	"encoding/binary"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sys/unix"

	"github.com/nacre-sh/nacre/internal/abi"
)

// Offsets in a struct linux_dirent64.
const (
	direntLength = 16
	direntType   = 18
	direntName   = 19
)

type direntBuffer [32 << 10]byte

var direntBuffers = sync.Pool{New: func() any { return new(direntBuffer) }}

func (d *dir) ReadDir(name string, stat bool) (entries []abi.DirEntry, err error) {
	err = d.opened(name, unix.O_RDONLY|unix.O_DIRECTORY, func(fd int) (err error) {
		if entries, err = readEntries(fd); err == nil {
			examine(fd, entries, stat)
		}
		return err
	})
	return entries, err
}

func readEntries(fd int) ([]abi.DirEntry, error) {
	buf := direntBuffers.Get().(*direntBuffer)
	defer direntBuffers.Put(buf)
	var entries []abi.DirEntry
	for {
		n, err := unix.Getdents(fd, buf[:])
		if err != nil {
			return nil, err
		}
		if n == 0 {
			return entries, nil
		}
		entries = appendEntries(entries, buf[:n])
	}
}

func appendEntries(entries []abi.DirEntry, records []byte) []abi.DirEntry {
	const usualLength = 32
	entries = slices.Grow(entries, len(records)/usualLength)
	text := string(records) // one allocation for all the names
	for at := 0; at < len(records); at += int(binary.NativeEndian.Uint16(records[at+direntLength:])) {
		name, _, _ := strings.Cut(text[at+direntName:], "\x00")
		if name != "." && name != ".." {
			entries = append(entries, abi.DirEntry{Name: name, Type: abi.Mode(records[at+direntType]) << 12})
		}
	}
	return entries
}

// examine fills in each entry's Stat if asked to, and its Type where the file system gave none.
func examine(fd int, entries []abi.DirEntry, stat bool) {
	var stats []abi.Stat
	if stat {
		stats = make([]abi.Stat, len(entries))
	}
	for i := range entries {
		e := &entries[i]
		if !stat && e.Type != 0 {
			continue
		}
		var st abi.Stat
		if retry(func() (err error) { st, err = lstatAt(fd, e.Name); return err }) != nil {
			continue
		}
		e.Type = st.Mode.Type()
		if stat {
			stats[i] = st
			e.Stat = &stats[i]
		}
	}
}
