package hostexec

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"golang.org/x/sys/unix"

	"github.com/nacre-sh/nacre/internal/host"
)

// setUpTime bounds the wait for bubblewrap to make a sandbox.
const setUpTime = 5 * time.Second

// workingBubblewrap returns the path of bwrap if it can make a sandbox here. Many systems have it
// installed and forbid the user namespace that it needs.
var workingBubblewrap = sync.OnceValues(func() (string, error) {
	// Only the system's own directories: a PATH may lead into a workspace.
	dirs := []string{"/usr/bin", "/usr/local/bin", "/run/current-system/sw/bin"}
	i := slices.IndexFunc(dirs, func(dir string) bool { return exists(dir + "/bwrap") })
	if i < 0 {
		return "", errors.New("bwrap is not installed")
	}
	bwrap := dirs[i] + "/bwrap"
	trial := &host.Command{Path: bwrap, Dir: "/"}
	cmd := exec.Command(bwrap, append(bubblewrapOptions(trial, nil), bwrap, "--version")...)
	cmd.Env = []string{}
	if out, err := cmd.CombinedOutput(); err != nil {
		return "", errors.New(cmp.Or(strings.TrimSpace(string(out)), err.Error()))
	}
	return bwrap, nil
})

// bindsDescriptors reports whether bwrap has --bind-fd, as it does from 0.10 and in patched older builds.
var bindsDescriptors = sync.OnceValue(func() bool {
	bwrap, _ := workingBubblewrap()
	help, _ := exec.Command(bwrap, "--help").Output()
	return strings.Contains(string(help), "--bind-fd")
})

// pin binds each directory that must stay where it is onto itself, since a mount point cannot be renamed.
// Another program could put a link in the place of one meanwhile, and bwrap would follow that on the host.
// So it is given them open, as the descriptors from firstFD on.
func pin(c *host.Command, firstFD int) (steps []placement, dirs []*os.File, err error) {
	for _, dir := range c.Pinned {
		m := c.Mounts.Find(dir)
		if m == nil || !m.Writable {
			continue
		}
		source, _ := c.Mounts.HostPath(dir)
		if !bindsDescriptors() {
			steps = append(steps, placement{dir, []string{"--bind", source, dir}})
			continue
		}
		f, err := openBelow(m.HostPath, strings.TrimPrefix(source, m.HostPath))
		if err != nil {
			return nil, dirs, fmt.Errorf("%s changed as the program was starting (%w); run it again", dir, err)
		}
		steps, dirs = append(steps, placement{dir, []string{"--bind-fd", strconv.Itoa(firstFD + len(dirs)), dir}}), append(dirs, f)
	}
	return steps, dirs, nil
}

// openBelow opens a directory below root without following any link.
func openBelow(root, path string) (*os.File, error) {
	const flags = unix.O_PATH | unix.O_DIRECTORY | unix.O_CLOEXEC
	fd, err := unix.Open(root, flags, 0)
	for name := range strings.SplitSeq(strings.Trim(path, "/"), "/") {
		if err == nil {
			parent := fd
			fd, err = unix.Openat(parent, cmp.Or(name, "."), flags|unix.O_NOFOLLOW, 0)
			unix.Close(parent)
		}
	}
	if err != nil {
		return nil, err
	}
	return os.NewFile(uintptr(fd), path), nil
}

func startInBubblewrap(bwrap string, c *host.Command, files []*os.File) (*child, error) {
	files = append(slices.Clone(files), make([]*os.File, max(0, 3-len(files)))...)
	pins, pinned, err := pin(c, len(files))
	defer func() {
		for _, dir := range pinned {
			dir.Close()
		}
	}()
	if err != nil {
		return nil, err
	}
	files = append(files, pinned...)
	// The options go through a file, since they hold the environment. Were that bwrap's own, it
	// would act on bwrap before any sandbox stood; on the command line, ps would show it.
	options, err := fileOf(strings.Join(bubblewrapOptions(c, pins), "\x00") + "\x00")
	if err != nil {
		return nil, err
	}
	defer options.Close()
	report, reportEnd, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer report.Close()

	args := []string{bwrap, "--args", strconv.Itoa(len(files)), "--info-fd", strconv.Itoa(len(files) + 1), "--"}
	args = append(args, commandLine(c, c.Args[1:])...)
	started := make(chan *child)
	go func() {
		// --die-with-parent follows the thread, so the thread must last as long as the program.
		runtime.LockOSThread()
		defer runtime.UnlockOSThread()
		var process *os.Process
		if process, err = spawn(bwrap, args, nil, "/", closingTheRest(append(files, options, reportEnd)), c.Streams); err != nil {
			started <- nil
			return
		}
		program := newChild(process)
		started <- program
		program.reap(process)
	}()
	program := <-started
	reportEnd.Close()
	// The report is read in any case, or writing it would end bwrap with SIGPIPE.
	if first := sandboxProcess(report); first != 0 && terminalOf(c.Streams) < 0 {
		program.group = first
	}
	return program, err
}

// sandboxProcess returns the first process of the sandbox, which leads the program's group. It
// returns 0 if bwrap failed, which then says why on standard error.
func sandboxProcess(report *os.File) int {
	var info struct {
		PID int `json:"child-pid"`
	}
	_ = report.SetReadDeadline(time.Now().Add(setUpTime))
	if json.NewDecoder(report).Decode(&info) != nil || info.PID <= 1 {
		return 0
	}
	return info.PID
}

func fileOf(text string) (*os.File, error) {
	fd, err := unix.MemfdCreate("bwrap-options", unix.MFD_CLOEXEC)
	if err != nil {
		return nil, fmt.Errorf("memfd_create: %w", err)
	}
	f := os.NewFile(uintptr(fd), "bwrap-options")
	if _, err = f.WriteString(text); err == nil {
		_, err = f.Seek(0, io.SeekStart)
	}
	if err != nil {
		f.Close()
		return nil, err
	}
	return f, nil
}

func bubblewrapOptions(c *host.Command, pins []placement) []string {
	options := []string{"--die-with-parent", "--unshare-all", "--cap-drop", "ALL"}
	if c.Network {
		options = append(options, "--share-net")
	}
	if terminalOf(c.Streams) < 0 {
		options = append(options, "--new-session") // so that SIGTERM reaches the program and not bwrap
	}
	for _, step := range layout(c, pins) {
		options = append(options, step.options...)
	}
	for _, path := range c.Hidden {
		source, _ := c.Mounts.HostPath(path)
		if info, err := os.Lstat(source); err == nil && info.IsDir() {
			options = append(options, "--tmpfs", path, "--remount-ro", path)
		} else if err == nil && info.Mode()&os.ModeSymlink == 0 {
			options = append(options, "--ro-bind", os.DevNull, path) // a bound device does not open
		}
	}
	if c.Mounts.Find("/") == nil {
		options = append(options, "--remount-ro", "/")
	}
	for _, pair := range c.Env {
		name, value, _ := strings.Cut(pair, "=")
		options = append(options, "--setenv", name, value)
	}
	return append(options, "--chdir", c.Dir)
}

// placement is the options that put something at a path in the sandbox.
type placement struct {
	path    string
	options []string
}

// layout returns the sandbox's files, each after those that it lies within.
func layout(c *host.Command, pins []placement) []placement {
	steps := []placement{{"/proc", []string{"--proc", "/proc"}}, {"/dev", []string{"--dev", "/dev"}}}
	bind := func(option, source, path string) {
		steps = append(steps, placement{path, []string{option, source, path}})
	}
	if c.Mounts.Find("/") == nil {
		for _, dir := range systemDirs {
			if target, err := os.Readlink(dir); err == nil {
				bind("--symlink", target, dir)
			} else {
				bind("--ro-bind-try", dir, dir)
			}
		}
		for _, path := range readable(c) {
			bind("--ro-bind", path, path)
		}
	}
	for _, m := range slices.Concat(c.Extra, c.Mounts) {
		switch {
		case m.HostPath == "":
		case m.Writable:
			bind("--bind-try", m.HostPath, m.Path)
		default:
			bind("--ro-bind-try", m.HostPath, m.Path)
		}
	}
	steps = append(steps, pins...)
	slices.SortStableFunc(steps, func(a, b placement) int { return cmp.Compare(len(a.path), len(b.path)) })
	return steps
}
