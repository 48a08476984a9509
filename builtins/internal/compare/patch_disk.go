package compare

import (
	"cmp"
	"encoding/hex"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/nacre-sh/nacre/builtins/internal/files/pathname"
	"github.com/nacre-sh/nacre/internal/abi"
	"github.com/nacre-sh/nacre/internal/guest/command"
)

// action is what becomes of a file.
type action uint8

const (
	actionWrite action = iota
	actionRemove
	actionKeep
)

// change is something to do to a file.
type change struct {
	name   string
	action action
	data   []byte
	mode   abi.Mode // zero for the default
	backup bool
	// confined says that the name came from the patch, and so must stay in the working directory.
	confined bool
}

// disk makes patch's changes to files. It holds them back until flush.
type disk struct {
	p       *command.Proc
	backups *backupOptions

	pending  []change
	actions  map[string]action // what is pending, by name
	backedUp map[string]bool
	rejects  map[string][]byte
}

func newDisk(p *command.Proc, backups *backupOptions) *disk {
	return &disk{p: p, backups: backups, actions: map[string]action{}, backedUp: map[string]bool{}, rejects: map[string][]byte{}}
}

func (d *disk) exists(name string) bool {
	_, err := d.p.Lstat(name)
	return err == nil
}

func (d *disk) read(name string, mode abi.Mode) ([]byte, error) {
	if mode.IsSymlink() {
		target, err := d.p.Readlink(name)
		return []byte(target), err
	}
	return d.p.ReadFile(name)
}

// escapes reports whether a symbolic link on the way to name leads out of the working directory.
func (d *disk) escapes(name string) bool {
	for dir := path.Dir(name); dir != "." && dir != "/"; dir = path.Dir(dir) {
		if resolved, err := d.p.Realpath(dir); err == nil {
			return !pathname.Within(resolved, d.p.Getwd())
		}
	}
	return false
}

func (d *disk) queue(c change) {
	d.pending = append(d.pending, c)
	// When two files swap names, each is both removed and written.
	if _, ok := d.actions[c.name]; !ok || c.action == actionWrite {
		d.actions[c.name] = c.action
	}
}

// holds reports whether a write to name, or with anything any change to it, is held back.
func (d *disk) holds(name string, anything bool) bool {
	a, ok := d.actions[name]
	return ok && (anything || a == actionWrite)
}

// flush makes the pending changes. Removals come last, so that a failure loses nothing.
func (d *disk) flush() error {
	pending := d.pending
	d.pending = nil
	defer clear(d.actions)
	slices.SortStableFunc(pending, func(a, b change) int { return cmp.Compare(a.action, b.action) })
	for _, c := range pending {
		if c.action != d.actions[c.name] {
			continue
		}
		if err := d.carryOut(c); err != nil {
			return err
		}
	}
	return nil
}

func (d *disk) carryOut(c change) error {
	// The same patch may have made a link since the name was checked.
	if c.confined && d.escapes(c.name) {
		return fatalf("Invalid file name %s", shellQuote(c.name))
	}
	if c.backup && !d.backedUp[c.name] {
		if err := d.backUp(c.name); err != nil {
			return err
		}
	}
	d.backedUp[c.name] = d.backedUp[c.name] || c.backup || c.action == actionWrite
	switch c.action {
	case actionWrite:
		return d.write(c.name, c.data, c.mode)
	case actionRemove:
		if err := d.p.Unlink(c.name); err != nil && err != abi.ENOENT {
			return fatalf("Can't remove file %s : %w", shellQuote(c.name), err)
		}
		for dir := path.Dir(c.name); dir != "." && d.p.Rmdir(dir) == nil; {
			dir = path.Dir(dir)
		}
	}
	return nil
}

// write replaces a file in one step, and makes the directories on the way.
func (d *disk) write(name string, data []byte, mode abi.Mode) error {
	for i := 1; i < len(name); i++ {
		if name[i] == '/' {
			_ = d.p.Mkdir(name[:i], 0o777) // if one is still missing, creating the file says so
		}
	}
	var random [4]byte
	d.p.Random(random[:])
	temporary := path.Dir(name) + "/.patch" + hex.EncodeToString(random[:])
	err := d.create(temporary, data, mode)
	if err == nil {
		err = d.p.Rename(temporary, name)
	}
	if err != nil {
		_ = d.p.Unlink(temporary) // it may never have been made
		return fatalf("Can't create file %s : %w", shellQuote(name), err)
	}
	return nil
}

func (d *disk) create(name string, data []byte, mode abi.Mode) error {
	if mode.IsSymlink() {
		return d.p.Symlink(string(data), name)
	}
	out, err := d.p.OpenWriter(name, abi.OpenCreate|abi.OpenExclusive)
	if err != nil {
		return err
	}
	out.Write(data)
	if err := out.Close(); err != nil || mode == 0 {
		return err
	}
	return d.p.Chmod(name, mode.Perm())
}

// addRejects writes failed hunks after any that this run has already put in the same file.
func (d *disk) addRejects(name string, hunks []byte) error {
	if stat, err := d.p.Stat(name); err == nil && stat.Mode.Type() == abi.ModeChar {
		return nil // -r /dev/null
	}
	d.rejects[name] = append(d.rejects[name], hunks...)
	return d.write(name, d.rejects[name], 0)
}

// backUp copies a file. An empty backup stands for a file that did not exist.
func (d *disk) backUp(name string) error {
	var data []byte
	stat, err := d.p.Lstat(name)
	if err == nil {
		if data, err = d.read(name, stat.Mode); err != nil {
			return fatalf("Can't open file %s : %w", shellQuote(name), err)
		}
	}
	return d.write(d.backups.name(d.p, name), data, stat.Mode)
}

// backupOptions say when patch keeps the original of a file, and under what name.
type backupOptions struct {
	always, notIfInexact              bool
	prefix, basePrefix, suffix, style string
}

func (b *backupOptions) declare(d *command.Decl) {
	d.Flag("-b, --backup", "keep the original of each file").On(&b.always)
	d.Flag("--backup-if-mismatch", "keep it if a hunk did not fit exactly, the default").Off(&b.notIfInexact)
	d.Flag("--no-backup-if-mismatch", "do not").On(&b.notIfInexact)
	d.Flag("-z, --suffix=SUFFIX", "name it with SUFFIX, not .orig").String(&b.suffix)
	d.Flag("-B, --prefix=PREFIX", "name it with PREFIX before its path").String(&b.prefix)
	d.Flag("-Y, --basename-prefix=PREFIX", "name it with PREFIX before its last part").String(&b.basePrefix)
	d.Flag("-V, --version-control=STYLE", "simple, numbered, or existing: numbered if it has been before").
		String(&b.style).Func(func(value string) error {
		_, err := command.Choose("--version-control or -V option", value, "none", "off", "simple", "never", "existing", "nil", "numbered", "t")
		return err
	})
}

func (b *backupOptions) name(p *command.Proc, file string) string {
	dir, base := path.Split(file)
	if b.prefix+b.basePrefix+b.suffix != "" {
		return b.prefix + dir + b.basePrefix + base + b.suffix
	}
	style := cmp.Or(b.style, p.Getenv("PATCH_VERSION_CONTROL"), p.Getenv("VERSION_CONTROL"), "existing")
	entries, _ := p.ReadDir(dir+".", false) // a directory that is not there yet has no backups
	last := 0
	for _, e := range entries {
		if number, ok := strings.CutPrefix(e.Name, base+".~"); ok {
			n, _ := strconv.Atoi(strings.TrimSuffix(number, "~"))
			last = max(last, n)
		}
	}
	if style[0] == 's' || strings.HasPrefix(style, "ne") || last == 0 && style != "t" && !strings.HasPrefix(style, "nu") {
		return file + cmp.Or(p.Getenv("SIMPLE_BACKUP_SUFFIX"), ".orig")
	}
	return file + ".~" + strconv.Itoa(last+1) + "~"
}
