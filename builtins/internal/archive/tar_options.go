package archive

import (
	tarfile "archive/tar"
	"errors"
	"strconv"
	"strings"

	"github.com/nacre-sh/nacre/builtins/internal/account"
	"github.com/nacre-sh/nacre/builtins/internal/files/filemode"
	"github.com/nacre-sh/nacre/internal/abi"
	"github.com/nacre-sh/nacre/internal/guest/command"
)

type compression uint8

const (
	uncompressed compression = iota
	withGzip
	withBzip2
)

// collision is what extraction does about a file that is in the way.
type collision uint8

const (
	replaceOld collision = iota
	keepOld
	skipOld
)

// owner is a user or a group, as an archive records it.
type owner struct {
	name string
	id   int
}

type tarOptions struct {
	mode        byte // the letter of its option
	file        string
	compression compression
	collision   collision
	format      tarfile.Format
	operands    []tarOperand
	context     tarContext // for the next operand
	unused      []string   // the options since the last operand that are about the next
	transforms  []transform
	user, group owner
	modeChange  filemode.Change
	mtime       string
	// faulty is an old-style letter that lacks its value.
	faulty string

	verbosity, strip                                 int
	toStdout, absolute, dereference, autoCompress    bool
	numericOwner, utc, fullTime, sorted, removeFiles bool
	keepPermissions, touch, showStored, ignoreFailed bool
}

func (o *tarOptions) writes() bool { return o.mode == 'c' || o.mode == 'r' }

func (o *tarOptions) Declare(d *command.Decl) {
	o.file, o.format = "-", tarfile.FormatGNU
	o.user = owner{abi.UserName, abi.UserID}
	o.group = o.user
	d.Usage("{c|r|t|x}[OPTION]... [FILE]...", "Make, add to, list or unpack an archive.")
	d.Note("An archive holds what GNU tar's would, but not byte for byte: unused device numbers are written as zeros.")
	d.Note("Nothing is unpacked outside the target directory, even by way of a symbolic link that was already there. " +
		"A file is replaced only once the new one is whole. Devices and FIFOs are not unpacked, " +
		"and reading stops at a damaged header.")
	d.FailureStatus(tarFailure)
	d.UsageStatus(64)
	d.Rewrite(o.dashed)
	d.Flag("-c, --create", "make an archive").Func(o.setMode('c'))
	d.Flag("-r, --append", "add files to an archive").Func(o.setMode('r'))
	d.Flag("-t, --list", "list the members").Func(o.setMode('t')).Do(func() { o.verbosity++ })
	d.Flag("-x, --extract, --get", "unpack the members").Func(o.setMode('x'))
	d.Flag("-u, --update", "add the files that are newer").Unsupported("use -r")
	d.Flag("-d, --diff, --compare", "compare an archive with the files").Unsupported("unpack it under /tmp and use diff -r")
	d.Flag("-A, --catenate, --concatenate, --delete", "join archives, or remove members").Unsupported("unpack and make a new archive")
	d.Flag("-f, --file=ARCHIVE", "use ARCHIVE instead of standard input or output").String(&o.file)
	d.Flag("-v, --verbose", "list the members, and if repeated their details").Do(func() { o.verbosity++ })
	d.Flag("--utc", "list details, with times in UTC").On(&o.utc)
	d.Flag("--full-time", "list times in full").On(&o.fullTime)
	d.Flag("--show-transformed-names, --show-stored-names", "list names as they are after changes").On(&o.showStored)
	d.Flag("--numeric-owner", "store and list owners by number").On(&o.numericOwner)
	d.Flag("-P, --absolute-names", "store names that start with / or ../ as they are").On(&o.absolute)
	d.Flag("--transform=EXPR, --xform=EXPR", "change names by sed's s commands").Func(o.addTransforms)
	command.Set(d.Flag("-z, --gzip, --gunzip, --ungzip", "compress with gzip"), &o.compression, withGzip)
	command.Set(d.Flag("-j, --bzip2", "read an archive that bzip2 compressed"), &o.compression, withBzip2)
	d.Flag("-a, --auto-compress", "compress if the archive's suffix asks for it").On(&o.autoCompress)
	d.Flag("-J, -Z, --xz, --lzma, --zstd, --lzip, --compress", "use another compressor").Unsupported(otherCompressors)
	d.Flag("-I, --use-compress-program=PROGRAM", "compress with PROGRAM").Unsupported(otherCompressors)
	o.declareNames(d)
	o.declareCreation(d)
	o.declareExtraction(d)
}

const otherCompressors = "use -z, or a pipe to or from the compressor if the policy allows it"

func (o *tarOptions) declareCreation(d *command.Decl) {
	d.Flag("-h, --dereference", "store what symbolic links point to").On(&o.dereference)
	d.Flag("-H, --format=FORMAT", "write gnu (the default), ustar, or pax (posix)").Func(func(value string) error {
		i, err := command.Choose("--format", value, "gnu", "ustar", "pax", "posix")
		o.format = [...]tarfile.Format{tarfile.FormatGNU, tarfile.FormatUSTAR, tarfile.FormatPAX, tarfile.FormatPAX}[i]
		return err
	})
	command.Set(d.Flag("--posix", "the same as -H pax"), &o.format, tarfile.FormatPAX)
	d.Flag("--sort=ORDER", "store the entries of a directory in the order none or name").Func(func(value string) error {
		i, err := command.Choose("--sort", value, "none", "name")
		o.sorted = i == 1
		return err
	})
	d.Flag("--owner=NAME[:ID]", "store NAME as the user").Func(o.user.set)
	d.Flag("--group=NAME[:ID]", "store NAME as the group").Func(o.group.set)
	d.Flag("--mtime=DATE", "store DATE as the time of each member").String(&o.mtime)
	d.Flag("--mode=CHANGES", "store modes with chmod's CHANGES").Func(func(value string) error {
		var ok bool
		if o.modeChange, ok = filemode.Parse(value); !ok {
			return errors.New("Invalid mode given on option")
		}
		return nil
	})
	d.Flag("--remove-files", "remove the files once the archive is whole").On(&o.removeFiles)
	d.Flag("--ignore-failed-read", "only warn of files that cannot be read").On(&o.ignoreFailed)
}

func (o *tarOptions) declareExtraction(d *command.Decl) {
	d.Flag("-O, --to-stdout", "unpack to standard output").On(&o.toStdout)
	d.Flag("--strip-components=NUM", "drop the first NUM components of each name").Int(&o.strip, 0, "number of elements")
	command.Set(d.Flag("-k, --keep-old-files", "fail on a file that exists"), &o.collision, keepOld)
	command.Set(d.Flag("--skip-old-files", "pass over a file that exists"), &o.collision, skipOld)
	command.Set(d.Flag("-U, --unlink-first, --overwrite", "replace a file that exists (the default)"), &o.collision, replaceOld)
	d.Flag("-m, --touch", "do not restore times").On(&o.touch)
	d.Flag("-p, --preserve-permissions, --same-permissions", "do not apply the umask").On(&o.keepPermissions)
	d.Flag("--no-same-permissions", "apply the umask (the default)").Off(&o.keepPermissions)
	d.Flag("-o, --no-same-owner, --no-xattrs, --no-acls, --no-selinux", "do not restore these (the default)")
}

// dashed spells out a first argument in the old style, whose letters take their values in turn.
func (o *tarOptions) dashed(args []string) (modern []string) {
	if len(args) == 0 || strings.HasPrefix(args[0], "-") {
		return args
	}
	rest := args[1:]
	for _, letter := range strings.Split(args[0], "") {
		if modern = append(modern, "-"+letter); strings.ContainsAny(letter, "fCTXHI") {
			if len(rest) == 0 {
				o.faulty = letter
				return nil
			}
			modern, rest = append(modern, rest[0]), rest[1:]
		}
	}
	return append(modern, rest...)
}

func (o *tarOptions) setMode(mode byte) func(string) error {
	return func(string) error {
		if o.mode != 0 && o.mode != mode {
			return tarUsage("You may not specify more than one '-Acdtrux', '--delete' or  '--test-label' option")
		}
		o.mode = mode
		return nil
	}
}

func (w *owner) set(value string) error {
	name, number, both := strings.Cut(value, ":")
	if !both {
		number = name
	}
	id, err := strconv.ParseUint(number, 10, 31)
	switch {
	case err != nil && both:
		return errors.New(escaped(number) + ": Invalid owner or group ID")
	case err != nil:
		if known, ok := account.ID(name); ok {
			w.id = known
		}
	case both:
		w.id = int(id)
	default:
		w.id = int(id)
		if known, ok := account.Name(w.id); ok {
			name = known
		} else {
			name = ""
		}
	}
	w.name = name
	return nil
}

func hasAnySuffix(name string, suffixes ...string) bool {
	for _, suffix := range suffixes {
		if strings.HasSuffix(name, suffix) {
			return true
		}
	}
	return false
}

// settle checks the options against each other.
func (o *tarOptions) settle(p *command.Proc) error {
	if o.utc {
		o.verbosity = 2
	}
	guess := o.autoCompress && o.mode == 'c'
	if guess && hasAnySuffix(o.file, ".gz", ".tgz", ".taz") {
		o.compression = withGzip
	}
	switch {
	case o.faulty != "":
		return tarUsage("Old option '" + o.faulty + "' requires an argument.")
	case o.mode == 0:
		return tarUsage("You must specify one of the '-Acdtrux', '--delete' or '--test-label' options")
	case o.mode == 'c' && len(o.operands) == 0:
		return tarUsage("Cowardly refusing to create an empty archive")
	case o.mode == 'r' && o.file == "-":
		return tarUsage("Options '-Aru' are incompatible with '-f -'")
	case o.mode == 'r' && o.compression != uncompressed:
		return tarUsage("Cannot update compressed archives")
	case o.mode == 'c' && o.compression == withBzip2,
		guess && hasAnySuffix(o.file, ".bz2", ".tbz", ".tbz2", ".tz2", ".xz", ".txz", ".lzma", ".tlz", ".lz", ".lzo", ".zst", ".tzst", ".Z"):
		return command.Unsupported("compressing with anything but gzip", otherCompressors)
	case o.mode == 'x' && o.absolute && !o.toStdout:
		return command.Unsupported("unpacking with -P", "use -C / instead")
	}
	return o.readExclusions(p)
}
