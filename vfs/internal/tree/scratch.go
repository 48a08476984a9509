package tree

import (
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"

	"github.com/nacre-sh/nacre/internal/abi"
	"github.com/nacre-sh/nacre/internal/fsys"
	"github.com/nacre-sh/nacre/vfs/internal/host"
	"github.com/nacre-sh/nacre/vfs/internal/layer"
	"github.com/nacre-sh/nacre/vfs/internal/volume"
)

// mountScratch puts /tmp or the home directory in memory, or under Config.SharedScratch in a
// private directory of the host.
func (t *Tree) mountScratch(p *point, quota *layer.Quota, dev uint64, perm abi.Mode) error {
	if p.volume != nil {
		return nil
	}
	if !t.cfg.SharedScratch {
		p.mountLayer(layer.New(quota, dev, perm))
		p.scratch = p.layer
		return nil
	}
	dir, err := t.makeScratchDir(path.Base(p.name))
	var v volume.Volume
	if err == nil {
		v, err = host.Open(dir, dev)
	}
	if err != nil {
		return fmt.Errorf("cannot make a directory to share with host programs: %w; point TMPDIR at a writable one", err)
	}
	p.scratch, p.hostDir = layer.Meter(v, quota), dir
	p.volume = t.protectGit(p.scratch, "/"+p.name, true)
	return nil
}

func (t *Tree) makeScratchDir(name string) (string, error) {
	if t.scratchDir == "" {
		dir, err := os.MkdirTemp("", "nacre-")
		if err != nil {
			return "", err
		}
		t.scratchDir = dir
	}
	dir := filepath.Join(t.scratchDir, name)
	if err := os.Mkdir(dir, 0o700); err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(dir)
}

// removeScratch removes the private directory, in which programs leave read-only ones.
func (t *Tree) removeScratch() error {
	if t.scratchDir == "" || os.RemoveAll(t.scratchDir) == nil {
		return nil
	}
	root, err := os.OpenRoot(t.scratchDir)
	if err != nil {
		return err
	}
	defer root.Close()
	_ = fs.WalkDir(root.FS(), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() {
			_ = root.Chmod(name, 0o700) // the second removal tells if this failed
		}
		return nil
	})
	return os.RemoveAll(t.scratchDir)
}

// HostView implements [fsys.Store].
func (t *Tree) HostView(findHidden bool) fsys.HostView {
	view := fsys.HostView{Scratch: make(map[string]string), ProgramHome: t.programHome}
	for _, p := range t.points {
		if p.hostDir != "" {
			view.Scratch["/"+p.name] = p.hostDir
		}
		if p.hidden != nil && findHidden {
			for _, name := range p.hidden.Below("") {
				view.Hidden = append(view.Hidden, path.Join("/", p.name, name))
			}
		}
	}
	return view
}
