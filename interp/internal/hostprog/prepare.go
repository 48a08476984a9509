package hostprog

import (
	"errors"
	"fmt"
	"os"
	"path"
	"slices"

	"github.com/nacre-sh/nacre/hostexec"
	"github.com/nacre-sh/nacre/internal/host"
	"github.com/nacre-sh/nacre/policy"
)

// Backend returns the confinement in force, or why the policy's cannot be had.
func (ps *Programs) Backend() (host.Backend, error) {
	var choices []host.Backend
	switch ps.policy.Confinement {
	case policy.ConfineOff:
		choices = []host.Backend{host.Unconfined}
	case policy.ConfineBubblewrap:
		choices = []host.Backend{host.Bubblewrap}
	case policy.ConfineLandlock:
		choices = []host.Backend{host.Landlock}
	case policy.ConfineRequired:
		choices = []host.Backend{host.Bubblewrap, host.Landlock}
	default:
		choices = []host.Backend{host.Bubblewrap, host.Landlock, host.Unconfined}
	}
	reasons := ""
	for _, backend := range choices {
		err := hostexec.Probe(backend)
		if err == nil || backend == host.Unconfined {
			return backend, err
		}
		reasons += fmt.Sprintf("%s: %v; ", backend, err)
	}
	return "", errors.New("the policy requires confinement, which is not to be had here (" + reasons +
		"install bubblewrap, or use the builtins)")
}

// Check returns why no command could start under a rule, with file as its program, or nil.
func (ps *Programs) Check(rule *policy.HostRule, file string) error {
	backend, err := ps.Backend()
	switch {
	case err != nil:
		return err
	case file == "":
		return errors.New("the host does not have this program; install it, or correct the rule's path")
	case rule.Program != policy.AnyProgram && ps.scriptCanWrite(file):
		return fmt.Errorf("%s lies in a writable mount, where a script could replace it; pin the rule to a program outside", file)
	}
	// Landlock's grants add up, so it cannot keep part of a writable directory read-only.
	writable := ps.extras(rule)
	if backend == host.Landlock {
		writable = slices.Concat(writable, ps.mounts)
	}
	for _, m := range ps.mounts {
		exposed := backend == host.Unconfined || slices.ContainsFunc(writable, func(w host.Mount) bool {
			return w.Writable && host.Within(m.HostPath, host.RealPath(w.HostPath))
		})
		if m.HostPath != "" && !m.Writable && exposed {
			return fmt.Errorf("%s cannot be kept read-only for a host program (confinement: %s); use the builtins, or the write profile",
				m.Path, backend)
		}
	}
	return nil
}

func (ps *Programs) extras(rule *policy.HostRule) host.Mounts {
	extras := host.Mounts{{Path: ps.home, HostPath: ps.home, Writable: true}}
	for i, name := range slices.Concat(rule.Read, rule.Write) {
		name = expandHome(name)
		extras = append(extras, host.Mount{Path: name, HostPath: name, Writable: i >= len(rule.Read)})
	}
	return extras
}

// Prepare describes the start of a command under a rule, or says why it may not start.
func (ps *Programs) Prepare(rule *policy.HostRule, command string, args, env []string, dir string) (*host.Command, error) {
	file := ps.File(rule, command)
	if err := ps.Check(rule, file); err != nil {
		return nil, err
	}
	if err := ps.checkView(dir); err != nil {
		return nil, err
	}
	backend, _ := ps.Backend()
	c := &host.Command{
		Path: file, Args: args, Env: ps.environment(rule, env), Dir: dir,
		Backend: backend, Mounts: ps.mounts, Extra: ps.extras(rule), Network: rule.Network, Limits: rule.Limits,
	}
	if ps.mounts.Find(dir) == nil { // such as "/", which the host has too
		c.Dir = "/"
	}
	for _, name := range rule.Write {
		if _, err := os.Lstat(expandHome(name)); err != nil {
			_ = os.MkdirAll(expandHome(name), 0o700) // the program will say if it misses it
		}
	}
	if backend == host.Bubblewrap {
		if path.IsAbs(command) && ps.mounts.Find(command) != nil {
			c.Path = command
		}
		ps.hide(c)
	}
	return c, nil
}

// checkView refuses a program that would not see the files that the script sees.
func (ps *Programs) checkView(dir string) error {
	if m := ps.mounts.Find(dir); m != nil && m.HostPath == "" {
		return fmt.Errorf("%s is not on the host's disk, so a host program cannot see it; copy the files to /tmp and run it there", m.Path)
	}
	if ps.policy.Profile != policy.Overlay {
		return nil
	}
	changes, err := ps.tree.Changes()
	if err == nil && len(changes) > 0 {
		err = fmt.Errorf("the overlay has changes, such as %s, that a host program would not see; have them applied or dropped first", changes[0].Path)
	}
	return err
}

func (ps *Programs) hide(c *host.Command) {
	if len(ps.policy.Hidden) == 0 {
		return
	}
	for _, name := range ps.tree.HostView(true).Hidden {
		c.Hidden = append(c.Hidden, name)
		top := ps.mounts.Find(name).Path
		for dir := path.Dir(name); len(dir) > len(top); dir = path.Dir(dir) {
			c.Pinned = append(c.Pinned, dir)
		}
	}
	slices.Sort(c.Pinned) // parents first
	c.Pinned = slices.Compact(c.Pinned)
}
