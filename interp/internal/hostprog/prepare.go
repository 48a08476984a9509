package hostprog

import (
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/nacre-sh/nacre/internal/host"
	"github.com/nacre-sh/nacre/internal/kernel"
	"github.com/nacre-sh/nacre/internal/wiring"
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
		err := wiring.ProbeBackend(backend)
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
	for _, name := range slices.Concat(rule.Read, rule.Write) {
		if m := ps.writableAbove(expandHome(name)); m != nil && m.Path != m.HostPath && backend == host.Bubblewrap {
			return fmt.Errorf("%s lies in the writable mount %s, where a script could replace it by a link; take it out of the rule", name, m.Path)
		}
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

// homeDir returns where programs have their own home. Bubblewrap would leave the directories of its
// host path behind in the Shell's /tmp.
func (ps *Programs) homeDir() string {
	const apart = "/run/home"
	if backend, _ := ps.Backend(); backend == host.Bubblewrap && ps.mounts.Find(apart) == nil {
		return apart
	}
	return ps.home
}

func (ps *Programs) extras(rule *policy.HostRule) host.Mounts {
	extras := host.Mounts{{Path: ps.homeDir(), HostPath: ps.home, Writable: true}}
	for i, name := range slices.Concat(rule.Read, rule.Write) {
		// In a writable mount a path adds nothing, unless a script has made it a link that leads out.
		if name = expandHome(name); ps.writableAbove(name) == nil {
			extras = append(extras, host.Mount{Path: name, HostPath: name, Writable: i >= len(rule.Read)})
		}
	}
	return extras
}

// writableAbove returns a writable mount that holds one of the directories above a host path, or nil.
func (ps *Programs) writableAbove(name string) *host.Mount {
	for name = filepath.Clean(name); name != filepath.Dir(name); {
		name = filepath.Dir(name)
		dir := host.RealPath(name)
		if i := slices.IndexFunc(ps.mounts, func(m host.Mount) bool { return m.Writable && host.Within(dir, m.HostPath) }); i >= 0 {
			return &ps.mounts[i]
		}
	}
	return nil
}

// Prepare describes the start of a command under a rule, or says why it may not start.
func (ps *Programs) Prepare(rule *policy.HostRule, t kernel.Target, env []string) (*host.Command, error) {
	file := ps.File(rule, t.Name)
	if err := ps.Check(rule, file); err != nil {
		return nil, err
	}
	backend, _ := ps.Backend()
	if err := ps.checkView(t.Dir, backend); err != nil {
		return nil, err
	}
	// Bubblewrap would read what follows a NUL as an option of its own.
	if slices.ContainsFunc(slices.Concat(t.Args, env), func(s string) bool { return strings.Contains(s, "\x00") }) {
		return nil, errors.New("an argument or a variable holds a NUL byte, which no program can be given; pass it as input instead")
	}
	called, err := ps.calledAs(rule, t, file)
	if err != nil {
		return nil, err
	}
	c := &host.Command{
		Path: file, Args: t.Args, Env: ps.environment(rule, env, t.Dir), Dir: t.Dir,
		Backend: backend, Mounts: ps.mounts, Extra: ps.extras(rule), Network: rule.Network, Limits: rule.Limits,
	}
	if onHost, inMount := ps.mounts.HostPath(called); inMount {
		if c.Path = onHost; backend == host.Bubblewrap {
			c.Path = called
		}
	}
	for _, extra := range c.Extra {
		if _, err := os.Lstat(extra.HostPath); err != nil && extra.Writable {
			_ = os.MkdirAll(extra.HostPath, 0o700) // the program will say if it misses it
		}
	}
	if backend == host.Bubblewrap {
		ps.cover(c)
	}
	return c, nil
}

// calledAs returns the path in the sandbox by which to start a program, or "" to start its file.
// Python finds its virtual environment by the link that it was started through. A script can replace
// a link, so one is used only under a rule that lets the script run any code as it is.
func (ps *Programs) calledAs(rule *policy.HostRule, t kernel.Target, file string) (string, error) {
	link, inMount := ps.mounts.HostPath(t.Link)
	switch {
	case rule.Program == policy.AnyProgram && inMount && isProgram(link):
		return t.Link, nil
	case rule.Program == policy.AnyProgram:
		return t.Name, nil
	case !inMount || !isInVirtualEnv(link):
		return "", nil
	case family(rule.Program) == "python" && rule.Subcommands == nil && rule.Flags == nil && !rule.Ask &&
		host.RealPath(link) == host.RealPath(file):
		return t.Link, nil
	}
	return "", fmt.Errorf("its rule runs only %s, which would not use the virtual environment of %s; call %s by that name, or ask the operator",
		file, t.Link, rule.Program)
}

func isInVirtualEnv(program string) bool {
	_, err := os.Stat(filepath.Join(program, "../../pyvenv.cfg"))
	return err == nil
}

// checkView refuses a program that would not see the files that the script sees.
func (ps *Programs) checkView(dir string, backend host.Backend) error {
	leadsToMount := func(m host.Mount) bool {
		return m.HostPath != "" && host.Within(m.Path, dir) && (dir == "/" || backend == host.Bubblewrap || m.Path == m.HostPath)
	}
	switch m := ps.mounts.Find(dir); {
	case m == nil && !slices.ContainsFunc(ps.mounts, leadsToMount):
		return fmt.Errorf("%s is in no mount, so a host program cannot work there; change to the workspace or to /tmp", dir)
	case m != nil && m.HostPath == "":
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

// cover names what bubblewrap is to hide, and the directories that must stay where they are.
func (ps *Programs) cover(c *host.Command) {
	pinParents := func(name string) {
		outer := ps.mounts.Find(path.Dir(name))
		for dir := path.Dir(name); outer != nil && len(dir) > len(outer.Path); dir = path.Dir(dir) {
			c.Pinned = append(c.Pinned, dir)
		}
	}
	if len(ps.policy.Hidden) > 0 {
		c.Hidden = ps.tree.HostView(true).Hidden
	}
	for _, name := range c.Hidden {
		pinParents(name)
	}
	for _, m := range ps.mounts {
		if parent, ok := ps.mounts.HostPath(path.Dir(m.Path)); ok && !m.Writable && parent == filepath.Dir(m.HostPath) {
			pinParents(m.Path)
		}
	}
	slices.Sort(c.Pinned)
	c.Pinned = slices.Compact(c.Pinned)
}
