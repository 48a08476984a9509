package archive

import (
	zipfile "archive/zip"
	"errors"
	"io/fs"
	"slices"
	"strings"

	"github.com/nacre-sh/nacre/builtins/internal/dates"
	"github.com/nacre-sh/nacre/builtins/internal/files/pathname"
	"github.com/nacre-sh/nacre/internal/abi"
	"github.com/nacre-sh/nacre/internal/guest/command"
)

// pendingLink is a symbolic link that is made once all the files are.
type pendingLink struct{ name, destination string }

// linkText collects the destination of a link.
type linkText []byte

func (t *linkText) Write(b []byte) (int, error) {
	const longestPath = 4096
	if len(*t)+len(b) > longestPath {
		return 0, abi.ENAMETOOLONG
	}
	*t = append(*t, b...)
	return len(b), nil
}

func (c *unzip) extractAll(members []*zipfile.File) error {
	if c.toStdout {
		for _, f := range members {
			if c.canDecode(f) {
				c.announce(actionFor(f), f.Name, "\n")
				c.endLine(c.decode(c.p.Out, f))
			}
		}
		return nil
	}
	if err := c.openTarget(); err != nil {
		c.fail(unzipDamaged, "checkdir:  cannot create extraction directory: "+c.dir+"\n           "+err.Error()+"\n")
		return command.Exit(unzipDamaged)
	}
	for _, f := range members {
		if name := c.localName(f.Name); name != "" && c.canDecode(f) {
			if err := c.extract(name, f); c.cannotCreate(name, err) && err == abi.ENOSPC {
				return command.Exit(unzipCannotWrite)
			}
		}
	}
	c.makeLinks()
	return c.target.finish()
}

func (c *unzip) openTarget() (err error) {
	dir := "."
	if c.dir != "" {
		dir = c.dir
		if _, err := c.p.Stat(dir); err != nil {
			if err := c.p.Mkdir(dir, 0o777); err != nil {
				return err
			}
		}
	}
	c.target, err = newTarget(c.p, dir)
	return err
}

func actionFor(f *zipfile.File) string {
	if f.Method == zipfile.Store {
		return " extracting"
	}
	return "  inflating"
}

func (c *unzip) endLine(err error) {
	if c.quiet == 0 && err != errZipDamaged {
		c.p.Out.WriteByte('\n')
	}
}

func (c *unzip) cannotCreate(name string, err error) bool {
	if err == nil || err == errZipDamaged {
		return false
	}
	c.fail(unzipCannotWrite, "error:  cannot create "+c.shownPath(name)+"\n        "+err.Error()+"\n")
	return true
}

func (c *unzip) shownPath(name string) string {
	if c.dir == "" {
		return name
	}
	return pathname.Join(c.dir, name)
}

// localName drops control characters from a member's name, and whatever would lead upwards.
func (c *unzip) localName(member string) string {
	name := string(slices.DeleteFunc([]byte(member), func(c byte) bool { return c < ' ' || c == 0x7f }))
	if c.junkPaths {
		return name[strings.LastIndexByte(name, '/')+1:]
	}
	if strings.HasPrefix(name, "/") {
		c.fail(unzipWarning, "warning:  stripped absolute path spec from "+shownName(member)+"\n")
	}
	if hasDotDot(name) {
		c.fail(unzipWarning, `warning:  skipped "../" path component(s) in `+shownName(member)+"\n")
	}
	return strings.Join(slices.DeleteFunc(strings.SplitAfter(name, "/"), func(component string) bool {
		return component == "/" || component == "./" || component == "../" || component == ".."
	}), "")
}

func (c *unzip) extract(name string, f *zipfile.File) error {
	path, err := c.target.locate(name, true)
	if err != nil {
		return err
	}
	perm, mtime := abi.Mode(f.Mode().Perm()), dates.FileTime(memberTime(c.p, f))
	if f.CreatorVersion>>8 != systemUnix || f.ExternalAttrs>>16 == 0 {
		if perm = 0o666; strings.HasSuffix(name, "/") {
			perm = 0o777
		}
		perm &^= c.p.Mask()
	}
	if strings.HasSuffix(name, "/") {
		made, err := c.target.makeDirectory(path, false)
		if made {
			c.target.directories = append(c.target.directories, directory{path, perm, mtime})
		}
		if made && c.quiet == 0 {
			c.p.Out.WriteString("   creating: " + c.shownPath(name) + "\n")
		}
		return err
	}
	if _, err := c.p.Lstat(path); err == nil && !c.mayReplace(name) {
		return nil
	}
	if f.Mode()&fs.ModeSymlink != 0 {
		var destination linkText
		if err := c.decode(&destination, f); err != nil {
			return err
		}
		c.announce("    linking", c.shownPath(name), "-> "+shownName(string(destination))+" \n")
		c.links = append(c.links, pendingLink{name, string(destination)})
		return nil
	}
	file, err := c.target.createFile(path, 0o600, true)
	if err != nil {
		return err
	}
	c.announce(actionFor(f), c.shownPath(name), "")
	err = c.decode(file, f)
	if c.endLine(err); err != nil {
		file.discard()
		return err
	}
	if err := file.commit(); err != nil {
		return err
	}
	return errors.Join(c.p.Chmod(path, perm), c.p.Chtimes(path, mtime, mtime, false))
}

func (c *unzip) mayReplace(name string) bool {
	for !c.never && !c.overwrite {
		c.p.WriteStderr("replace " + c.shownPath(name) + "? [y]es, [n]o, [A]ll, [N]one, [r]ename: ")
		answer, more := c.p.Stdin().BareLine('\n')
		switch letter := string(answer[:min(1, len(answer))]); {
		case !more:
			c.fail(unzipWarning, " NULL\n(EOF or read error, treating as \"[N]one\" ...)\n")
			c.never = true
		case letter == "y" || letter == "Y" || letter == "n":
			return letter != "n"
		case letter == "A" || letter == "N":
			c.overwrite, c.never = letter == "A", letter == "N"
		default:
			c.p.WriteStderr("error:  invalid response [" + string(answer) + "]\n")
		}
	}
	return !c.never
}

func (c *unzip) makeLinks() {
	if len(c.links) > 0 && c.quiet == 0 {
		c.p.Out.WriteString("finishing deferred symbolic links:\n")
	}
	for _, link := range c.links {
		if c.quiet == 0 {
			c.p.Out.Printf("  %-22s -> %s\n", c.shownPath(link.name), shownName(link.destination))
		}
		path, err := c.target.locate(link.name, false)
		if err == nil {
			err = c.target.place(path, true, func() error { return c.p.Symlink(link.destination, path) })
		}
		c.cannotCreate(link.name, err)
	}
}
