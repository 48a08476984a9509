package abi

import "math"

// FD is a descriptor in a process's table.
type FD int32

// The standard descriptors, and the start of the private range.
const (
	Stdin  FD = 0
	Stdout FD = 1
	Stderr FD = 2

	NoFD           FD = -1
	FirstPrivateFD FD = 1024
)

// OpenFlags say how a file is opened. At least one of OpenRead and OpenWrite is needed.
type OpenFlags uint32

// The flags of Open, with the meanings of their O_ namesakes.
const (
	OpenRead OpenFlags = 1 << iota
	OpenWrite
	OpenAppend
	OpenCreate
	OpenExclusive
	OpenTruncate
	OpenNoFollow

	// OpenReplace is what ">" does.
	OpenReplace = OpenWrite | OpenCreate | OpenTruncate
)

// Mode is a file's type and permission bits, as in st_mode.
type Mode uint32

// File types, and masks for the two parts of a Mode.
const (
	ModeFIFO    Mode = 0o010000
	ModeChar    Mode = 0o020000
	ModeDir     Mode = 0o040000
	ModeBlock   Mode = 0o060000
	ModeRegular Mode = 0o100000
	ModeSymlink Mode = 0o120000
	ModeSocket  Mode = 0o140000

	ModeType Mode = 0o170000
	ModePerm Mode = 0o007777
)

// Type returns the type bits.
func (m Mode) Type() Mode { return m & ModeType }

// Perm returns the permission bits, with setuid, setgid and sticky.
func (m Mode) Perm() Mode { return m & ModePerm }

// IsDir reports whether m is a directory's.
func (m Mode) IsDir() bool { return m.Type() == ModeDir }

// IsRegular reports whether m is a regular file's.
func (m Mode) IsRegular() bool { return m.Type() == ModeRegular }

// IsSymlink reports whether m is a symbolic link's.
func (m Mode) IsSymlink() bool { return m.Type() == ModeSymlink }

// Stat describes a file. Every file belongs to the sandbox's one user.
type Stat struct {
	Dev, Ino uint64 // together they identify the file within a Shell
	Mode     Mode
	Nlink    uint32
	Size     int64
	Blocks   int64 // of 512 bytes

	Atime, Mtime, Ctime int64 // Unix nanoseconds
}

// SameFile reports whether s and other describe one file.
func (s *Stat) SameFile(other *Stat) bool { return s.Dev == other.Dev && s.Ino == other.Ino }

// KeepTime tells Chtimes to leave a time as it is.
const KeepTime int64 = math.MinInt64

// DirEntry is a name in a directory.
type DirEntry struct {
	Name string
	Type Mode
	Stat *Stat // nil unless asked for, or if the entry could not be examined
}

// Access is a set of permissions to test for. Zero tests that the file exists.
type Access uint32

// The permissions, as in access(2).
const (
	AccessExecute Access = 1 << iota
	AccessWrite
	AccessRead

	// AccessVisible, alone, gives EACCES if the policy hides the path, whether or not it exists, and
	// else succeeds. It is for a command that has files' contents from elsewhere, as git has.
	AccessVisible Access = 1 << 8
)

// FSStat describes the mount that holds a file.
type FSStat struct {
	MountPoint, Type     string
	Bytes, FreeBytes     int64
	Entries, FreeEntries int64
	ReadOnly             bool
}

// The sandbox's one user and its fixed places.
const (
	UserName = "agent"
	UserID   = 1000
	HostName = "nacre"
	HomeDir  = "/home/agent"
	TempDir  = "/tmp"
	// BinDir holds an entry for each builtin. /bin is another name for it.
	BinDir      = "/usr/bin"
	DefaultPath = "/usr/bin:/bin"
)
