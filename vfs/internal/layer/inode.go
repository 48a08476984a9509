package layer

import (
	"maps"
	"strings"
	"time"

	"github.com/nacre-sh/nacre/internal/abi"
)

type fileID struct{ dev, ino uint64 }

// inode is a file held in memory.
type inode struct {
	id                  fileID
	mode                abi.Mode
	atime, mtime, ctime int64
	links, opens        int32
	key                 uint64 // its name in the journal, or zero

	// A borrowed inode stands for the lower volume's file at origin, as that file is now: its bytes
	// or its entries, and its mode and times until they are set here. So a rename or a chmod
	// copies nothing.
	borrowed, ownMode, ownTimes bool
	origin                      string

	content content // of a regular file
	target  string  // of a symbolic link

	// entries are a directory's. A nil one is a whiteout: it hides the lower volume's entry.
	entries map[string]*inode
	removed int32 // entries deleted since the map was made
	subdirs int32 // directories gained, less those lost
}

func now() int64 { return time.Now().UnixNano() }

func (n *inode) cost() cost { return cost{bytes: n.content.size + int64(len(n.target))} }

func entryCost(name string) cost { return cost{int64(len(name)), 1} }

// modified notes that the bytes or the entries changed.
func (n *inode) modified() {
	n.mtime = now()
	n.ctime, n.ownTimes = n.mtime, true
}

// put sets an entry. The name is copied, so as not to keep alive the path that it was cut from.
func (n *inode) put(name string, child *inode) {
	if n.entries == nil {
		n.entries = make(map[string]*inode)
	}
	n.entries[strings.Clone(name)] = child
}

// forget deletes an entry. A map never shrinks, so one that has lost most of its entries is remade.
func (n *inode) forget(name string) {
	delete(n.entries, name)
	if n.removed++; int(n.removed) > len(n.entries)+8 {
		entries := make(map[string]*inode, len(n.entries))
		maps.Copy(entries, n.entries)
		n.entries, n.removed = entries, 0
	}
}

// permits applies the owner's bits, unless the mode is still the lower volume's, which then judges.
func (n *inode) permits(want abi.Access) bool {
	return abi.Access(n.mode>>6)&want == want || n.borrowed && !n.ownMode
}
