package wasm

import (
	"slices"
	"time"

	"github.com/nacre-sh/nacre/internal/guest"
)

// Bounds on the warm instances, which no process pays for while they wait.
const (
	maxWarmInstance = 32 << 20
	maxWarmInPool   = 64 << 20
	maxWarmInAll    = 512 << 20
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

// NewPool returns an empty Pool.
func (r *Runtime) NewPool() *Pool { return &Pool{runtime: r, idleTime: idleTime} }

// Run runs m as the process p, on p's goroutine, and returns its exit code. An error says why the
// module could not be loaded, or why it could not go on: see [ErrStackOverflow] and [ErrOutOfMemory].
func (pool *Pool) Run(m *guest.Module, p Process) (code int, err error) {
	r := pool.runtime
	l := r.load(m)
	p.Await(l.done)
	if l.err != nil {
		return 0, l.err
	}
	if !r.enter() {
		return 0, ErrClosed
	}
	defer r.leave()

	inst := pool.take(l.program)
	if inst == nil {
		if inst, err = l.program.freshInstance(); err != nil {
			return 0, err
		}
	}
	intact := false // stays so if the process is killed
	defer func() {
		if !intact || !pool.keep(inst) {
			inst.recycle()
		}
	}()
	code, err = inst.runGuest(p)
	intact = err == nil
	return code, err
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
	if pool.closed || size > maxWarmInstance || pool.warmBytes+size > maxWarmInPool || r.warmBytes+size > maxWarmInAll {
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
