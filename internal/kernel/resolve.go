package kernel

import (
	"bytes"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/nacre-sh/nacre/internal/abi"
	"github.com/nacre-sh/nacre/internal/saved"
)

// Launcher supplies programs. It is where the policy sees every command, with its final arguments.
type Launcher interface {
	// Launch returns the program for a target, which may be a [Refusal].
	Launch(t Target) Program
	// Knows reports whether name is a command of abi.BinDir or, if it is an absolute path, a host
	// program that may be run by that path.
	Knows(name string) bool
	// Missing returns the refusal of a command that was not found, or nil to say just that.
	Missing(t Target) Program
	// Admit decides on one of the shell's own builtins. end must then get its status.
	Admit(p *Process, args []string) (refusal string, end func(status int))
}

// Target is a command that the kernel has found.
type Target struct {
	// Name is a command of abi.BinDir, or else the absolute path of a program.
	Name string
	// Link is the absolute path by which the command was found, if that is not its own.
	Link string
	Args []string
	Dir  string
}

// Refusal is a program that only says why it was refused.
func Refusal(message string) Program {
	return func(p *Process) int {
		p.Notify(Refused, message)
		_, _ = p.Write(abi.Stderr, []byte("nacre: "+message+"\n")) // the notice remains if this fails
		return abi.ExitRefused
	}
}

// maxInterpreters is how many scripts may name one another as interpreter, as on Linux.
const maxInterpreters = 4

// resolve finds the program for cmd, through $PATH, links and "#!" lines.
func (p *Process) resolve(cmd *abi.Command, img *image) error {
	if len(cmd.Args) == 0 {
		return abi.EINVAL
	}
	name := cmd.Name
	if name == "" {
		name = cmd.Args[0]
	}
	for range maxInterpreters + 1 {
		file, builtin, err := p.search(img.dir, name, searchPath(cmd))
		target := Target{Name: builtin, Args: img.start.Args, Dir: img.dir}
		if err == abi.ENOENT {
			target.Name = name
			return p.missing(target, img)
		}
		if err != nil {
			return err
		}
		if env := img.start.Env; len(env) > 0 && env[len(env)-1] == abi.ProgramEntry {
			env[len(env)-1] += file
		}
		if builtin == "" {
			interpreter, err := p.interpreterOf(join(img.dir, file))
			if err != nil {
				return err
			}
			if interpreter != nil {
				name = interpreter[0]
				img.start.Args = slices.Concat(interpreter, []string{file}, img.start.Args[1:])
				continue
			}
			target.Name = path.Clean(join(img.dir, file))
		} else if found := path.Clean(join(img.dir, file)); found != builtin && !isBinDir(path.Dir(found)) {
			target.Link = found
		}
		img.start.Program, img.program = target.Name, p.run.launcher.Launch(target)
		return nil
	}
	return abi.ELOOP
}

func (p *Process) missing(t Target, img *image) error {
	if img.program = p.run.launcher.Missing(t); img.program != nil {
		img.start.Program = t.Name
		return nil
	}
	if strings.HasSuffix(t.Name, "\r") {
		p.Notify(NotFound, strconv.Quote(t.Name)+`: the script has CRLF line ends; convert it with sed -i 's/\r$//' FILE`)
	} else if fault := saved.NameFault(t.Name); fault != "" {
		p.Notify(NotFound, strconv.Quote(t.Name)+": "+fault)
	} else if !strings.Contains(t.Name, "/") || strings.HasSuffix(path.Dir(t.Name), "bin") {
		p.Notify(NotFound, t.Name+": neither a builtin nor an allowed host program; 'ls "+
			abi.BinDir+"' lists the commands that there are")
	}
	return abi.ENOENT
}

func searchPath(cmd *abi.Command) string {
	if cmd.SearchPath != "" {
		return cmd.SearchPath
	}
	for _, pair := range cmd.Env {
		if value, ok := strings.CutPrefix(pair, "PATH="); ok {
			return value
		}
	}
	return abi.DefaultPath
}

func isBinDir(dir string) bool { return dir == abi.BinDir || dir == "/bin" }

// LookPath implements [abi.Kernel].
func (p *Process) LookPath(name, searchPath string) (string, error) {
	p.Checkpoint()
	file, _, err := p.search(p.dir, name, searchPath)
	return file, err
}

// search returns the file that name stands for, and the builtin that the file is, if any.
func (p *Process) search(cwd, name, searchPath string) (file, builtin string, err error) {
	if err := checkPath(name); err != nil {
		return "", "", err
	}
	if strings.Contains(name, "/") {
		builtin, err = p.examine(join(cwd, name))
		return name, builtin, err
	}
	failure := abi.ENOENT
	for dir := range strings.SplitSeq(searchPath, ":") {
		p.Checkpoint()
		if dir == "" {
			dir = "."
		}
		file = strings.TrimSuffix(dir, "/") + "/" + name
		if isBinDir(dir) {
			if p.run.launcher.Knows(name) {
				return file, name, nil
			}
		} else if checkPath(file) == nil {
			if builtin, err = p.examine(join(cwd, file)); err == nil {
				return file, builtin, nil
			} else if err == abi.EACCES {
				failure = abi.EACCES
			}
		}
	}
	return "", "", failure
}

// examine checks that file can be run, and returns the builtin that it is or links to, if any.
func (p *Process) examine(file string) (builtin string, err error) {
	tree := p.kernel.config.Tree
	stat, err := p.stat(file, true)
	switch {
	case err == abi.ENOENT:
		return p.unlisted(file)
	case err != nil:
		return "", err
	case stat.Mode.IsDir():
		return "", abi.EISDIR
	case !stat.Mode.IsRegular() || tree.Access(file, abi.AccessExecute) != nil:
		return "", abi.EACCES
	}
	if file, err = tree.Realpath(file); err != nil {
		return "", err
	}
	if name := path.Base(file); isBinDir(path.Dir(file)) && p.run.launcher.Knows(name) {
		return name, nil
	}
	return "", nil
}

// maxLinks bounds the chain of links that may lead to an unlisted program.
const maxLinks = 8

// unlisted returns the allowed program that file is, or links to, though the tree does not have it.
func (p *Process) unlisted(file string) (string, error) {
	for range maxLinks {
		if name := path.Base(file); isBinDir(path.Dir(file)) && p.run.launcher.Knows(name) {
			return name, nil
		}
		if p.run.launcher.Knows(path.Clean(file)) {
			return path.Clean(file), nil
		}
		target, err := p.kernel.config.Tree.Readlink(file)
		if err != nil || target == "" {
			break
		}
		file = join(path.Dir(file), target)
	}
	return "", abi.ENOENT
}

// interpreterOf returns the command that runs a script: the one on its "#!" line with at most one
// argument, or else bash. It returns nil for a file that is not text.
func (p *Process) interpreterOf(file string) ([]string, error) {
	f, err := p.kernel.config.Tree.Open(file, abi.OpenRead, 0)
	if err != nil {
		return nil, errno(err)
	}
	defer f.Close()
	head := make([]byte, 256)
	n, err := f.ReadAt(head, 0)
	if err != nil {
		return nil, err
	}
	line, _, _ := bytes.Cut(head[:n], []byte("\n"))
	if bytes.IndexByte(line, 0) >= 0 {
		if text := string(line); saved.IsUTF16(text) {
			p.Notify(Unsupported, file+": "+saved.Fault(text))
		}
		return nil, nil
	}
	command, ok := strings.CutPrefix(string(line), "#!")
	if command = strings.Trim(command, " \t"); !ok || command == "" {
		return []string{abi.BinDir + "/bash"}, nil
	}
	if i := strings.IndexAny(command, " \t"); i >= 0 {
		return []string{command[:i], strings.TrimLeft(command[i:], " \t")}, nil
	}
	return []string{command}, nil
}
