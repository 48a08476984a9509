package hostexec

import (
	"fmt"
	"os"
	"runtime"
	"slices"
	"sync"

	"github.com/landlock-lsm/go-landlock/landlock"
	llsyscall "github.com/landlock-lsm/go-landlock/landlock/syscall"
	"golang.org/x/sys/unix"

	"github.com/nacre-sh/nacre/internal/host"
)

const (
	// leastLandlock is the first ABI that covers both truncation and TCP, in Linux 6.7.
	leastLandlock = 4
	// unixLandlock is the first that covers Unix sockets in the file system.
	unixLandlock = 9
)

var landlockWorks = sync.OnceValue(func() error {
	if auditArch == 0 {
		return fmt.Errorf("nacre cannot deny the network with it on %s", runtime.GOARCH)
	}
	version, err := llsyscall.LandlockGetABIVersion()
	if err != nil {
		return fmt.Errorf("the kernel does not offer it: %w", err)
	}
	if version < leastLandlock {
		return fmt.Errorf("the kernel has version %d of it, and version %d (Linux 6.7) is needed", version, leastLandlock)
	}
	return nil
})

func startInLandlock(c *host.Command, files []*os.File) (*child, error) {
	config := landlock.V10.BestEffort()
	if c.Network {
		config.HandledAccessNet = 0
	}
	ruleset, flags, err := config.NewRulesetFD(landlockRules(c)...)
	if err != nil {
		return nil, fmt.Errorf("landlock: %w", err)
	}
	defer unix.Close(ruleset)

	files = closingTheRest(files) // the confined thread could not list them
	var process *os.Process
	onThrowawayThread(func() {
		if err = unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0); err != nil {
			return
		}
		if err = dropCapabilities(); err != nil {
			return
		}
		if err = filterCalls(socketsFor(c)); err != nil {
			return
		}
		if err = llsyscall.LandlockRestrictSelf(ruleset, flags); err == nil {
			process, err = spawnTranslated(c, files)
		}
	})
	if err != nil {
		return nil, err
	}
	program := newChild(process)
	go program.reap(process)
	return program, nil
}

// socketsFor allows Unix sockets without the network only if Landlock can keep a program from those
// of the host's services, such as Docker, which would run anything for it.
func socketsFor(c *host.Command) sockets {
	if c.Network {
		return allSockets
	}
	if version, _ := llsyscall.LandlockGetABIVersion(); version >= unixLandlock {
		return localSockets
	}
	return pairedSockets
}

// dropCapabilities takes root's powers from the thread, since raw sockets and the like lie outside
// Landlock. With no_new_privs set, exec does not bring them back.
func dropCapabilities() error {
	var none [2]unix.CapUserData
	return unix.Capset(&unix.CapUserHeader{Version: unix.LINUX_CAPABILITY_VERSION_3}, &none[0])
}

// landlockRules grants no part of /proc, where the program could open the memory of the thread that
// starts it, which is the embedder's.
func landlockRules(c *host.Command) []landlock.Rule {
	rules := []landlock.Rule{
		landlock.RODirs(systemDirs...).IgnoreIfMissing(),
		landlock.RWFiles("/dev/null", "/dev/zero", "/dev/full", "/dev/random", "/dev/urandom", "/dev/tty").WithIoctlDev().IgnoreIfMissing(),
	}
	grants := slices.Concat(c.Mounts, c.Extra)
	for _, path := range readable(c) {
		grants = append(grants, host.Mount{HostPath: path})
	}
	for _, grant := range grants {
		switch info, err := os.Stat(grant.HostPath); {
		case err != nil:
		case info.IsDir() && grant.Writable:
			rules = append(rules, landlock.RWDirs(grant.HostPath).WithRefer().WithResolveUnix())
		case info.IsDir():
			rules = append(rules, landlock.RODirs(grant.HostPath))
		case grant.Writable:
			rules = append(rules, landlock.RWFiles(grant.HostPath).WithResolveUnix())
		default:
			rules = append(rules, landlock.ROFiles(grant.HostPath))
		}
	}
	return rules
}

// onThrowawayThread runs f on a thread that ends with it, so that what f restricts binds no other code.
func onThrowawayThread(f func()) {
	done := make(chan struct{})
	go func() {
		defer close(done)
		runtime.LockOSThread()
		if unix.Gettid() != os.Getpid() {
			f()
			return
		}
		// Go never ends the main thread. Holding it makes the next goroutine get another.
		onThrowawayThread(f)
		runtime.UnlockOSThread()
	}()
	<-done
}
