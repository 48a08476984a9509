package wasm

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/nacre-sh/nacre/internal/guest"
)

// Bounds on the warm instances, which no process pays for while they wait.
const (
	maxWarmInAll = 512 << 20
	// A Pool's allowance lies between these. One instance may have half of it.
	maxWarmInPool = 64 << 20
	minWarmInPool = 8 << 20
	// idleTime is how long a Pool that runs nothing keeps its instances, at the least.
	idleTime = 10 * time.Second
)

// Pool runs the processes of one Shell. It keeps their instances as they are for its next
// processes, and resets one before any other Pool can have it.
type Pool struct {
	runtime  *Runtime
	idleTime time.Duration

	// Guarded by runtime.mu.
	warm      []*instance // the most recently used last
	warmBytes int64
	used      bool        // since the timer was set
	timer     *time.Timer // set while there are warm instances
	closed    bool
}

// LimitWarm replaces the bound on the warm instances of all Pools together. If they are over it,
// the largest Pools give theirs back.
func (r *Runtime) LimitWarm(bytes int64) {
	var pools []*Pool
	r.mu.Lock()
	if r.warmLimit = bytes; r.warmBytes > bytes {
		pools = slices.SortedFunc(maps.Keys(r.warmPools), func(a, b *Pool) int { return cmp.Compare(b.warmBytes, a.warmBytes) })
	}
	r.mu.Unlock()
	for _, pool := range pools {
		pool.giveBack(func() bool { return r.warmBytes > r.warmLimit })
	}
}

// allowanceLocked is how much one Pool may keep: an equal share, once half of the room is taken. A
// guest's heap is mostly garbage, so many Shells do better to have theirs reset now and then than
// for a few to keep them.
func (r *Runtime) allowanceLocked() int64 {
	if r.warmBytes <= r.warmLimit/2 {
		return maxWarmInPool
	}
	return min(max(r.warmLimit/int64(len(r.warmPools)), minWarmInPool), maxWarmInPool)
}

// NewPool returns an empty Pool.
func (r *Runtime) NewPool() *Pool { return &Pool{runtime: r, idleTime: idleTime} }

// Run runs m as the process p, on p's goroutine, and returns its exit code. An error says why the
// module could not be loaded, or why it could not go on: see [ErrStackOverflow] and [ErrOutOfMemory].
func (pool *Pool) Run(m *guest.Module, p Process) (code int, err error) {
	r := pool.runtime
	l := r.load(m)
	p.AwaitModule(l.done)
	if l.err != nil {
		return 0, l.err
	}
	if !r.enter() {
		return 0, ErrClosed
	}
	defer r.leave()

	inst, err := pool.instanceOf(l.program)
	if err != nil {
		return 0, err
	}
	intact := false // stays so if the process is killed
	defer func() {
		if !intact || !pool.keep(inst) {
			p.AwaitProcessor()
			r.putAside(inst)
		}
	}()
	code, err = inst.runGuest(p)
	intact = err == nil
	return code, err
}

// instanceOf returns the instance that is cheapest to start.
func (pool *Pool) instanceOf(p *program) (*instance, error) {
	inst := pool.take(p)
	if inst == nil && len(p.ready)+len(p.spares) == 0 {
		inst = pool.runtime.surplus.take(p)
	}
	if inst == nil {
		return p.freshInstance()
	}
	return inst, nil
}

// putAside is recycle for an instance that has just run. If its module has all the spares that it
// keeps, many processes are ending together, and as many are likely to start.
func (r *Runtime) putAside(inst *instance) {
	if !inst.spare() && (inst.bytes == nil || inst.reset(false) != nil || !r.surplus.keep(inst)) {
		inst.close()
	}
}

func (pool *Pool) take(p *program) *instance {
	pool.runtime.mu.Lock()
	defer pool.runtime.mu.Unlock()
	for i, inst := range slices.Backward(pool.warm) {
		if inst.program == p {
			pool.warm = slices.Delete(pool.warm, i, i+1)
			pool.accountLocked(-inst.footprint())
			return inst
		}
	}
	return nil
}

// keep holds inst for a later process, if there is room.
func (pool *Pool) keep(inst *instance) bool {
	r, size := pool.runtime, inst.footprint()
	r.mu.Lock()
	defer r.mu.Unlock()
	allowance := r.allowanceLocked()
	if pool == r.surplus {
		allowance = r.warmLimit
	}
	if pool.closed || size > allowance/2 || pool.warmBytes+size > allowance || r.warmBytes+size > r.warmLimit {
		return false
	}
	pool.warm, pool.used = append(pool.warm, inst), true
	pool.accountLocked(size)
	if pool.timer == nil {
		pool.timer = time.AfterFunc(pool.idleTime, pool.expire)
		r.warmPools[pool] = struct{}{}
	}
	return true
}

func (pool *Pool) accountLocked(bytes int64) {
	pool.warmBytes += bytes
	pool.runtime.warmBytes += bytes
}

// expire gives the instances back if none has been used since it last looked.
func (pool *Pool) expire() {
	pool.giveBack(func() bool {
		if pool.used && pool.timer != nil {
			pool.used = false
			pool.timer.Reset(pool.idleTime)
			return false
		}
		return true
	})
}

// Close gives the instances back. Those of running processes follow when they end.
func (pool *Pool) Close() {
	pool.giveBack(func() bool {
		pool.closed = true
		return true
	})
}

// giveBack recycles the warm instances if decideLocked says so.
func (pool *Pool) giveBack(decideLocked func() bool) {
	r := pool.runtime
	if !r.enter() {
		return // the Runtime frees them
	}
	defer r.leave()
	var instances []*instance
	r.mu.Lock()
	if decideLocked() {
		instances = pool.drainLocked()
	}
	r.mu.Unlock()
	for _, inst := range instances {
		inst.recycle()
	}
}

func (pool *Pool) drainLocked() []*instance {
	if pool.timer != nil {
		pool.timer.Stop()
	}
	delete(pool.runtime.warmPools, pool)
	pool.accountLocked(-pool.warmBytes)
	instances := pool.warm
	pool.warm, pool.timer = nil, nil
	return instances
}
