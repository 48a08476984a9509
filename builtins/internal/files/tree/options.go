package tree

import (
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/nacre-sh/nacre/internal/guest/command"
)

type sortKey uint8

const (
	byName sortKey = iota
	byVersion
	bySize
	byModification
	byChange
	unsorted
)

type outputFormat uint8

const (
	plain outputFormat = iota
	asJSON
	asXML
)

type options struct {
	all, dirsOnly, followLinks, oneFileSystem bool
	ignoreCase, matchDirs, prune, gitignore   bool
	include, exclude, ignoreFiles             []string
	maxDepth, fileLimit                       int

	sort                           sortKey
	reverse, dirsFirst, filesFirst bool

	inode, device, mode, user, group bool
	size, totals, date, changeTime   bool
	sizeBase                         int64 // 0 for plain bytes
	timeFormat                       string

	format                               outputFormat
	fullPath, noIndent, marks, metaFirst bool
	questionMarks, rawNames, quoteNames  bool
	noReport                             bool
	charset, output                      string
}

func (c *tree) Declare(d *command.Decl) {
	d.Usage("[OPTION]... [DIRECTORY]...", "Draw what each DIRECTORY holds as a tree.")
	d.WholeNames()
	c.declareSelection(d)
	c.declareOrder(d)
	c.declareDetails(d)
	c.declareOutput(d)
	d.Note("Three faults of tree 2.1.0 are not copied: the total of --du is the sum of the operands' sizes, --gitignore follows\n" +
		"git's rules for patterns that end with a slash, and --matchdirs works at every depth and with --prune.")
}

func (o *options) declareSelection(d *command.Decl) {
	d.Flag("-a", "list the names that start with a period too").On(&o.all)
	d.Flag("-d", "list only directories").On(&o.dirsOnly)
	d.Flag("-l", "enter symbolic links to directories").On(&o.followLinks)
	d.Flag("-x", "keep out of other mounts").On(&o.oneFileSystem)
	d.Flag("-L LEVELS", "go no deeper than this").Func(func(value string) error {
		if o.maxDepth, _ = strconv.Atoi(value); o.maxDepth < 1 {
			return errors.New("Invalid level, must be greater than 0.")
		}
		return nil
	})
	d.Flag("-P PATTERN", "list only the files that match; | separates patterns").Func(addPatterns(&o.include))
	d.Flag("-I PATTERN", "leave out what matches").Func(addPatterns(&o.exclude))
	d.Flag("--ignore-case", "match in either case").On(&o.ignoreCase)
	d.Flag("--matchdirs", "list all the files of a directory that matches -P").On(&o.matchDirs)
	d.Flag("--gitignore", "leave out what .gitignore files name").On(&o.gitignore)
	d.Flag("--gitfile=FILE", "the same, and what FILE names").Strings(&o.ignoreFiles).On(&o.gitignore)
	d.Flag("--prune", "leave out directories in which nothing is listed").On(&o.prune)
	d.Flag("--filelimit=N", "keep out of directories with more than N entries").Int(&o.fileLimit, 0, "limit")
	d.Flag("--fromfile, --fflinks", "").Unsupported("make the files under /tmp and list those")
	d.Flag("--info, --infofile=FILE", "").Unsupported("print the .info files with cat")
}

func addPatterns(list *[]string) func(string) error {
	return func(value string) error {
		*list = append(*list, strings.Split(value, "|")...)
		return nil
	}
}

func (o *options) declareOrder(d *command.Decl) {
	command.Set(d.Flag("-v", "sort by the version numbers in names"), &o.sort, byVersion)
	command.Set(d.Flag("-t", "sort by the time of modification"), &o.sort, byModification)
	command.Set(d.Flag("-c", "sort by, and show, the time of the last change of status"), &o.sort, byChange).On(&o.changeTime)
	command.Set(d.Flag("-U", "do not sort"), &o.sort, unsorted)
	d.Flag("--sort=KEY", "sort by name, version, size, mtime or ctime").Func(func(value string) error {
		i := slices.Index([]string{"name", "version", "size", "mtime", "ctime"}, strings.ToLower(value))
		if o.sort = sortKey(i); i < 0 {
			return errors.New("Sort type '" + value + "' not valid, should be one of: name,version,size,mtime,ctime")
		}
		return nil
	})
	d.Flag("-r", "reverse the order").On(&o.reverse)
	d.Flag("--dirsfirst", "put directories first").On(&o.dirsFirst).Off(&o.filesFirst)
	d.Flag("--filesfirst", "put them last").On(&o.filesFirst).Off(&o.dirsFirst)
}

func (o *options) declareDetails(d *command.Decl) {
	d.Flag("-p", "show types and permissions").On(&o.mode)
	d.Flag("-u", "show owners").On(&o.user)
	d.Flag("-g", "show groups").On(&o.group)
	d.Flag("-s", "show sizes").On(&o.size)
	command.Set(d.Flag("-h", "show sizes as 1.5K or 234M"), &o.sizeBase, 1024).On(&o.size)
	command.Set(d.Flag("--si", "the same in powers of 1000"), &o.sizeBase, 1000).On(&o.size)
	d.Flag("--du", "show a directory's size as that of all that is listed in it").On(&o.totals).On(&o.size)
	d.Flag("-D", "show times").On(&o.date)
	d.Flag("--timefmt=FORMAT", "show them in strftime's FORMAT").String(&o.timeFormat).On(&o.date)
	d.Flag("--inodes", "show inode numbers").On(&o.inode)
	d.Flag("--device", "show device numbers").On(&o.device)
	d.Flag("--metafirst", "put those before the lines of the tree").On(&o.metaFirst)
}

func (o *options) declareOutput(d *command.Decl) {
	d.Flag("-f", "show paths, not names").On(&o.fullPath)
	d.Flag("-i", "draw no lines").On(&o.noIndent)
	d.Flag("-F", "mark types as ls -F does").On(&o.marks)
	d.Flag("-q", "show ? for what is not printable").On(&o.questionMarks)
	d.Flag("-N", "show it as it is").On(&o.rawNames)
	d.Flag("-Q", "put names in double quotes").On(&o.quoteNames)
	d.Flag("--charset=NAME", "draw with UTF-8, or for any other name with ASCII").String(&o.charset)
	d.Flag("--noreport", "leave out the final counts").On(&o.noReport)
	command.Set(d.Flag("-J", "print JSON"), &o.format, asJSON)
	command.Set(d.Flag("-X", "print XML"), &o.format, asXML)
	d.Flag("-o FILE", "write to FILE").String(&o.output)
	d.Flag("-n", "use no color (the default)")
	d.Flag("-C", "").Unsupported("use -F to mark types")
	d.Flag("-A, -S", "").Unsupported("use --charset=ascii or the default lines")
	d.Flag("-R, -H, -T, --nolinks, --hintro, --houtro", "").Unsupported("there is no HTML output; use -J or -X")
}
