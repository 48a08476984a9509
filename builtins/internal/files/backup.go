package files

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/nacre-sh/nacre/builtins/internal/files/pathname"
	"github.com/nacre-sh/nacre/internal/guest/command"
)

// backupMethod is how a file that is about to be replaced is named.
type backupMethod uint8

const (
	backupNone     backupMethod = iota
	backupSimple                // NAME~
	backupExisting              // numbered if a numbered one exists, else simple
	backupNumbered              // NAME.~1~
)

// backup holds the options with which cp, mv, ln and install keep what they replace.
type backup struct {
	wanted          bool
	control, suffix string
	method          backupMethod
}

func (b *backup) declare(d *command.Decl) {
	d.Flag("-b", "keep each file that is replaced, under another name").On(&b.wanted)
	d.Flag("--backup[=CONTROL]", "the same, by the method none, simple, existing or numbered").On(&b.wanted).String(&b.control)
	d.Flag("-S, --suffix=SUFFIX", "end a simple backup with SUFFIX, not ~").On(&b.wanted).String(&b.suffix)
}

// settle picks the method, once the options are read.
func (b *backup) settle(p *command.Proc) error {
	if !b.wanted {
		return nil
	}
	if b.suffix = cmp.Or(b.suffix, p.Getenv("SIMPLE_BACKUP_SUFFIX")); b.suffix == "" || strings.Contains(b.suffix, "/") {
		b.suffix = "~"
	}
	i, err := command.Choose("backup type", cmp.Or(b.control, p.Getenv("VERSION_CONTROL"), "existing"),
		"none", "off", "simple", "never", "existing", "nil", "numbered", "t")
	b.method = backupMethod(i / 2)
	return err
}

// name returns the name for a backup of path.
func (b *backup) name(p *command.Proc, path string) string {
	path = pathname.TrimSlashes(path)
	highest := uint64(0)
	if b.method != backupSimple {
		entries, _ := p.ReadDir(pathname.Dir(path), false)
		prefix := pathname.Base(path) + ".~"
		for _, e := range entries {
			if number, ok := strings.CutPrefix(e.Name, prefix); ok && strings.HasSuffix(number, "~") {
				n, _ := strconv.ParseUint(number[:len(number)-1], 10, 63)
				highest = max(highest, n)
			}
		}
	}
	if highest == 0 && b.method != backupNumbered {
		return path + b.suffix
	}
	return path + ".~" + strconv.FormatUint(highest+1, 10) + "~"
}

// restoreBackup puts back the backup of path, if kept names one.
func restoreBackup(p *command.Proc, kept, path string) {
	if kept != "" {
		succeeded(p, p.Rename(kept, path), "cannot un-backup", path)
	}
}
