package layer

import (
	"crypto/sha256"
	"io"
	"strings"

	"github.com/nacre-sh/nacre/internal/abi"
	"github.com/nacre-sh/nacre/internal/wire"
	"github.com/nacre-sh/nacre/vfs/internal/volume"
)

const (
	// firstOverlayIno puts the numbers of an overlay's new files above those that a disk uses.
	firstOverlayIno = 1 << 48
	// inoDisplacement moves a lower file's number out of the way of one that is taken.
	inoDisplacement = 1 << 49
	// maxHashedSize is the size of the largest file whose version depends on its bytes.
	maxHashedSize = 256 << 10
)

// record is the ledger's memory of a lower file that was given an inode. It outlives the inode.
type record struct {
	id fileID
	// version is what the file was when the overlay last changed, moved or removed it. It is zero
	// if the overlay has done none of these.
	version version
}

type version [16]byte

func recordCost(name string) cost {
	const overhead = 128 // of its slots in two maps
	return cost{bytes: int64(len(name)) + overhead}
}

// identify gives a lower file its identity in the overlay. An inode keeps the identity of the file
// that it came from, so another with the same number (a hard link, or the number reused) gives way:
// tools take equal identities to mean equal bytes.
func (s *state) identify(st *abi.Stat) {
	st.Dev |= s.dev
	for s.claimed[fileID{st.Dev, st.Ino}] {
		st.Ino += inoDisplacement
	}
}

// hold returns the inode for name, borrowing it and the directories on the way where need be.
// That changes nothing that can be seen.
func (s *state) hold(name string) (*inode, error) {
	n := s.root
	for name != "" {
		var first string
		first, name, _ = strings.Cut(name, "/")
		child := n.entries[first]
		if child == nil {
			var err error
			if child, err = s.borrow(n, first); err != nil {
				return nil, err
			}
		}
		n = child
	}
	return n, nil
}

func (s *state) borrow(dir *inode, base string) (*inode, error) {
	if _, listed := dir.entries[base]; listed || !dir.borrowed {
		return nil, abi.ENOENT
	}
	origin := strings.Clone(volume.Join(dir.origin, base))
	st, err := s.lower.Lstat(origin)
	if err != nil {
		return nil, err
	}
	s.identify(&st)
	n := &inode{
		id: fileID{st.Dev, st.Ino}, mode: st.Mode, atime: st.Atime, mtime: st.Mtime, ctime: st.Ctime,
		links: 1, borrowed: true, origin: origin,
	}
	if st.Mode.IsSymlink() {
		if n.target, err = s.lower.Readlink(origin); err != nil {
			return nil, err
		}
	}
	if err := s.quota.charge(entryCost(base).plus(n.cost()).plus(recordCost(origin))); err != nil {
		return nil, err
	}
	s.enter(origin, record{id: n.id})
	s.journal.noteEntry(slot{dir, base})
	dir.put(base, n)
	s.bindReaders(n)
	return n, nil
}

func (s *state) enter(origin string, r record) {
	if s.ledger == nil {
		s.ledger, s.claimed = make(map[string]record), make(map[fileID]bool)
	}
	s.ledger[origin], s.claimed[r.id] = r, true
	s.journal.noteRecord(origin)
}

// rely notes the version of the lower file on which a change to n is about to be based.
func (s *state) rely(n *inode) {
	if !n.borrowed || n.links == 0 {
		return
	}
	if st, ok := s.originStat(n); ok && n.origin != "" {
		s.ledger[n.origin] = record{n.id, s.versionOf(n.origin, &st)}
		s.journal.noteRecord(n.origin)
	}
}

// versionOf fingerprints a lower file. Bytes are better evidence than times, which can miss a quick
// edit and do not survive a copy, but reading a big file would make removing it slow.
func (s *state) versionOf(name string, st *abi.Stat) version {
	var e wire.Encoder
	e.Uint(uint64(st.Mode))
	hash := sha256.New()
	switch {
	case st.Mode.IsSymlink():
		target, _ := s.lower.Readlink(name)
		e.String(target)
	case !st.Mode.IsRegular():
	case st.Size > maxHashedSize || s.copyLower(hash, name, st.Size) != nil:
		e.Uint(st.Ino)
		e.Int(st.Size)
		e.Int(st.Mtime)
	}
	hash.Write(e.Buf)
	return version(hash.Sum(nil))
}

// copyLower writes up to limit bytes of a lower file to w.
func (s *state) copyLower(w io.Writer, name string, limit int64) error {
	if limit == 0 {
		return nil
	}
	f, err := s.lower.Open(name, abi.OpenRead, 0)
	if err != nil {
		return err
	}
	defer f.Close()
	_, err = io.CopyBuffer(w, io.LimitReader(&volume.Stream{File: f}, limit), make([]byte, min(limit, chunkSize)))
	return err
}

// copyUp ends the borrowing of a regular file, bringing at most limit of its bytes into memory.
func (s *state) copyUp(n *inode, limit int64) error {
	if !n.borrowed {
		return nil
	}
	if _, ok := s.originStat(n); !ok && limit > 0 {
		return abi.EIO
	}
	st := s.stat(n)
	size := min(st.Size, limit)
	if err := s.quota.charge(cost{bytes: size}); err != nil {
		return err
	}
	s.rely(n) // first, so that an edit during the copy counts as a later one
	var copied content
	if err := s.copyLower(&copied, n.origin, size); err != nil {
		s.quota.refund(cost{bytes: size})
		return err
	}
	s.quota.refund(cost{bytes: size - copied.size})
	s.journal.note(n)
	n.content, n.mode, n.atime, n.mtime = copied, st.Mode, st.Atime, st.Mtime
	n.borrowed, n.origin = false, ""
	return nil
}
