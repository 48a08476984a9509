package admit

import (
	"io/fs"
	"os"
	"path"
	"runtime"
	"strconv"
	"strings"

	"github.com/nacre-sh/nacre/internal/control"
	"github.com/nacre-sh/nacre/interp"
)

// parts is a division of the memory budget.
type parts struct {
	// server is for compiled code, the store, connections, and what the light tenants may overdraw.
	server int64
	// warm is for the instances that wait between processes. They also borrow what work leaves.
	warm int64
	// work is what the tenants are charged against.
	work int64
}

func divide(memory int64) parts {
	p := parts{server: 128<<20 + memory/8, warm: memory / 16}
	p.work = memory - p.server - p.warm
	return p
}

// warmPerProcessor bounds the warm instances whatever the budget. A warm instance saves a fraction
// of a millisecond, and a processor is kept busy by few shells.
const warmPerProcessor = 512 << 20

// Prepare fits the process and its Engine to the Node. A server calls it once, as it starts.
func (n *Node) Prepare(engine *interp.Engine) {
	p, mostWarm := divide(n.config.Memory), int64(n.config.Processors)*warmPerProcessor
	limitWarm := control.OfEngine(engine).LimitWarm
	n.memory.lend(func(unused int64) { limitWarm(min(p.warm+unused, mostWarm)) })
	// Go polls the network and runs timers late unless it has a P to spare.
	runtime.GOMAXPROCS(n.config.Processors + 1)
	if os.Getenv("GOMEMLIMIT") == "" {
		go limitHeap(n.config.Memory)
	}
}

// unknownMemory is the budget on a system that does not tell its size as Linux does.
const unknownMemory = 2 << 30

func defaultMemory() int64 { return memoryOf(os.DirFS("/")) }

// memoryOf returns the default budget of the Linux whose root is given.
func memoryOf(root fs.FS) int64 {
	read := func(name string) string {
		content, _ := fs.ReadFile(root, name) // one that is missing sets no limit
		return string(content)
	}
	_, total, _ := strings.Cut(read("proc/meminfo"), "MemTotal:")
	total, _, _ = strings.Cut(total, "kB")
	kib, err := strconv.ParseInt(strings.TrimSpace(total), 10, 64)
	if err != nil {
		return unknownMemory
	}
	memory := kib << 10 / 4 * 3
	for line := range strings.Lines(read("proc/self/cgroup")) {
		_, line, _ = strings.Cut(strings.TrimSpace(line), ":")
		controllers, group, _ := strings.Cut(line, ":")
		dir, file := "sys/fs/cgroup", "memory.max"
		if controllers == "memory" {
			dir, file = "sys/fs/cgroup/memory", "memory.limit_in_bytes"
		} else if controllers != "" {
			continue
		}
		// Any ancestor may have the limit, and a container may see its own group as the root.
		for group = path.Join("/", group); ; group = path.Dir(group) {
			if limit, err := strconv.ParseInt(strings.TrimSpace(read(path.Join(dir, group, file))), 10, 64); err == nil {
				memory = min(memory, limit-limit/8) // the budget can be passed for a moment
			}
			if group == "/" {
				break
			}
		}
	}
	return memory
}
