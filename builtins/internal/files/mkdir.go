package files

import (
	"errors"

	"github.com/nacre-sh/nacre/builtins/internal/files/filemode"
	"github.com/nacre-sh/nacre/builtins/internal/files/pathname"
	"github.com/nacre-sh/nacre/internal/abi"
	"github.com/nacre-sh/nacre/internal/guest/command"
)

// mkdir makes directories.
type mkdir struct {
	mode             filemode.Change
	parents, verbose bool
}

func (c *mkdir) Declare(d *command.Decl) {
	d.Usage("[OPTION]... DIRECTORY...", "Make each DIRECTORY.")
	d.Flag("-m, --mode=MODE", "give it these permissions, spelled as for chmod").Func(setMode(&c.mode))
	d.Flag("-p, --parents", "make missing parents too, and accept a directory that exists").On(&c.parents)
	d.Flag("-v, --verbose", "name each directory made").On(&c.verbose)
	declareContext(d)
}

func setMode(mode *filemode.Change) func(string) error {
	return func(value string) error {
		var ok bool
		if *mode, ok = filemode.Parse(value); !ok {
			return errors.New("invalid mode " + command.QuoteValue(value))
		}
		return nil
	}
}

func (c *mkdir) Run(p *command.Proc) error {
	mask := p.Mask()
	maker := dirMaker{p: p, parentMode: 0o777&^mask | 0o300}
	if c.verbose {
		maker.announcement = "created directory"
	}
	mode := 0o777 &^ mask
	if c.mode != nil {
		mode = c.mode.Apply(abi.ModeDir|0o777, mask)
	}
	p.Umask(0)
	for _, path := range p.Args {
		if !c.parents || maker.makeParents(path) {
			maker.make(path, mode, c.parents)
		}
	}
	return needOperands(p, 1)
}

// dirMaker makes directories for mkdir and install. Its methods report their own failures.
type dirMaker struct {
	p            *command.Proc
	parentMode   abi.Mode
	announcement string // empty for silence
}

// makeParents makes what is missing of the directories above path.
func (m dirMaker) makeParents(path string) bool {
	path = pathname.TrimSlashes(path)
	if checkDir(m.p, pathname.Dir(path)) == nil {
		return true
	}
	for i := 1; i < len(path); i++ {
		if path[i] != '/' || path[i-1] == '/' {
			continue
		}
		err := checkDir(m.p, path[:i])
		if err == abi.ENOENT {
			if !m.make(path[:i], m.parentMode, true) {
				return false
			}
		} else if err != nil {
			return m.fail(path[:i], err)
		}
	}
	return true
}

func (m dirMaker) make(path string, mode abi.Mode, mayExist bool) bool {
	err := m.p.Mkdir(path, mode)
	if err == nil && mode&(filemode.SetUID|filemode.SetGID) != 0 {
		err = m.p.Chmod(path, mode) // Mkdir drops these bits
	}
	if err != nil {
		return mayExist && checkDir(m.p, path) == nil || m.fail(path, err)
	}
	if m.announcement != "" {
		m.p.Out.WriteString(m.p.Name + ": " + m.announcement + " " + quote(path) + "\n")
	}
	return true
}

func (m dirMaker) fail(path string, err error) bool {
	m.p.Errorf("cannot create directory %s: %v", command.QuoteValue(path), err)
	return false
}
