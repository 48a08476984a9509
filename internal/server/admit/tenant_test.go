package admit

import (
	"testing"
	"testing/fstest"
	"time"
)

func TestRequestRate(t *testing.T) {
	clock := new(fakeClock)
	node := must(newNode(Config{Memory: MinMemory}, clock))
	tenant := node.Tenant("a")
	admitted := func() (n int) {
		for n < 1000 && tenant.Request() == nil {
			n++
		}
		return n
	}
	for _, step := range []struct {
		limits Limits
		pause  time.Duration
		want   int
	}{
		{Limits{}, 0, 1000},
		{Limits{RequestsPerSecond: 10}, 0, 10},
		{Limits{RequestsPerSecond: 10}, 0, 0}, // setting the limits again refills nothing
		{Limits{RequestsPerSecond: 10}, 350 * time.Millisecond, 3},
		{Limits{RequestsPerSecond: 10}, time.Hour, 10},
		{Limits{RequestsPerSecond: 0.25, Burst: 2}, time.Hour, 2},
	} {
		tenant.SetLimits(step.limits)
		clock.advance(step.pause)
		if got := admitted(); got != step.want {
			t.Errorf("%+v: %d were admitted", step, got)
		}
	}
	expectRefusal(t, tenant.Request(), RequestRate, 4*time.Second)
	clock.advance(4 * time.Second)
	if err := tenant.Request(); err != nil {
		t.Errorf("after the time that the refusal gave: %v", err)
	}
}

func TestConcurrentRuns(t *testing.T) {
	node := must(newNode(Config{Memory: MinMemory}, new(fakeClock)))
	a, b := node.Tenant("a"), node.Tenant("b")
	a.SetLimits(Limits{Runs: 2})
	b.SetLimits(Limits{Runs: 2})
	first, second, other := must(a.Run(t.Context())), must(a.Run(t.Context())), must(b.Run(t.Context()))
	_, err := node.Tenant("a").Run(t.Context())
	expectRefusal(t, err, ConcurrentRuns, time.Second)
	first()
	must(a.Run(t.Context()))()
	second()
	other()
	if used := node.Stats().MemoryUsed; used != 0 {
		t.Errorf("%d bytes are still charged", used)
	}
}

func TestBadConfigIsRefused(t *testing.T) {
	for _, config := range []Config{{Memory: 1 << 20}, {Memory: -1}, {Processors: -1}} {
		if _, err := New(config); err == nil {
			t.Errorf("%+v was accepted", config)
		}
	}
}

func TestDefaultMemory(t *testing.T) {
	const meminfo = "MemTotal:        8388608 kB\nMemFree: 5 kB\n"
	for name, c := range map[string]struct {
		files map[string]string
		want  int64
	}{
		"not Linux":  {nil, unknownMemory},
		"no cgroups": {map[string]string{"proc/meminfo": meminfo}, 6 << 30},
		"v2, with the limit on an ancestor": {map[string]string{
			"proc/meminfo": meminfo, "proc/self/cgroup": "0::/a/b\n",
			"sys/fs/cgroup/a/b/memory.max": "max\n", "sys/fs/cgroup/a/memory.max": "1073741824\n",
		}, 896 << 20},
		"v1, in a container": {map[string]string{
			"proc/meminfo": meminfo, "proc/self/cgroup": "5:cpu:/x\n4:memory:/docker/1\n",
			"sys/fs/cgroup/memory/memory.limit_in_bytes": "2147483648\n",
		}, 1792 << 20},
		"v1, with no limit": {map[string]string{
			"proc/meminfo": meminfo, "proc/self/cgroup": "4:memory:/\n",
			"sys/fs/cgroup/memory/memory.limit_in_bytes": "9223372036854771712\n",
		}, 6 << 30},
	} {
		root := fstest.MapFS{}
		for name, text := range c.files {
			root[name] = &fstest.MapFile{Data: []byte(text)}
		}
		if got := memoryOf(root); got != c.want {
			t.Errorf("%s: got %d, want %d", name, got, c.want)
		}
	}
}
