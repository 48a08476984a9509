package layer

import (
	"math"
	"sync"

	"github.com/nacre-sh/nacre/internal/abi"
	"github.com/nacre-sh/nacre/internal/fsys"
	"github.com/nacre-sh/nacre/vfs/internal/volume"
)

// meter charges a quota for what is added to a volume that has no bound: an afero.MemMapFs, or the
// host directory behind /tmp. A MemMapFs file keeps its memory when it shrinks, so a charge lasts
// until the file is gone.
type meter struct {
	volume.Volume
	quota *Quota

	mu    sync.Mutex
	bills map[uint64]*bill // by inode number
}

type bill struct {
	ino     uint64
	paid    cost
	size    int64 // the most that the file is known to have held
	name    int   // the length of the longest name that it has had
	opens   int
	removed bool
}

// Meter returns v, with its growth charged to quota.
func Meter(v volume.Volume, quota *Quota) volume.Volume {
	return &meter{Volume: v, quota: quota, bills: make(map[uint64]*bill)}
}

// Metered returns the bytes and entries that v has charged, if Meter made it.
func Metered(v volume.Volume) (bytes, entries int64) {
	if m, ok := v.(*meter); ok {
		m.mu.Lock()
		defer m.mu.Unlock()
		for _, b := range m.bills {
			bytes, entries = bytes+b.paid.bytes, entries+b.paid.entries
		}
	}
	return bytes, entries
}

func (m *meter) billFor(name string, st *abi.Stat) *bill {
	b := m.bills[st.Ino]
	if b == nil {
		b = &bill{ino: st.Ino, size: st.Size, name: len(name)}
		m.bills[st.Ino] = b
	}
	return b
}

// settle drops a bill that is no longer needed, and refunds it.
func (m *meter) settle(b *bill) {
	if b.opens == 0 && (b.removed || b.paid == cost{}) {
		m.quota.refund(b.paid)
		delete(m.bills, b.ino)
	}
}

// naming runs a call that gives a file a new name. MemMapFs keeps the whole of it.
func (m *meter) naming(name string, call func() error) error {
	price := entryCost(name)
	if err := m.quota.charge(price); err != nil {
		return err
	}
	if err := call(); err != nil {
		m.quota.refund(price)
		return err
	}
	if st, err := m.Lstat(name); err == nil {
		b := m.billFor(name, &st)
		b.paid = b.paid.plus(price)
	}
	return nil
}

// removing runs a call that takes away any file at name.
func (m *meter) removing(name string, call func() error) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	st, missing := m.Lstat(name)
	err := call()
	if b := m.bills[st.Ino]; b != nil && missing == nil && err == nil && (st.Nlink <= 1 || st.Mode.IsDir()) {
		b.removed = true
		m.settle(b)
	}
	return err
}

func (m *meter) Mkdir(name string, perm abi.Mode) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	if err := volume.CheckAbsent(m, name); err != nil {
		return err
	}
	return m.naming(name, func() error { return m.Volume.Mkdir(name, perm) })
}

func (m *meter) Symlink(target, name string) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.naming(name, func() error { return m.Volume.Symlink(target, name) })
}

func (m *meter) Link(from, to string) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.naming(to, func() error { return m.Volume.Link(from, to) })
}

func (m *meter) Unlink(name string) error {
	return m.removing(name, func() error { return m.Volume.Unlink(name) })
}

func (m *meter) Rmdir(name string) error {
	return m.removing(name, func() error { return m.Volume.Rmdir(name) })
}

func (m *meter) Rename(from, to string) error {
	if from == to {
		return m.Volume.Rename(from, to)
	}
	return m.removing(to, func() error {
		if len(to) > len(from) && !volume.Below(to, from) {
			if err := m.lengthen(from, len(to)-len(from)); err == abi.ENOSPC || err == abi.EACCES {
				return err
			}
		}
		return m.Volume.Rename(from, to)
	})
}

// lengthen pays for name, and every name below it, to grow.
func (m *meter) lengthen(name string, by int) error {
	st, err := m.Lstat(name)
	if err != nil {
		return err
	}
	b := m.billFor(name, &st)
	defer m.settle(b)
	price := cost{bytes: int64(max(len(name)+by-b.name, 0))}
	if err := m.quota.charge(price); err != nil {
		return err
	}
	b.paid, b.name = b.paid.plus(price), b.name+int(price.bytes)
	if !st.Mode.IsDir() {
		return nil
	}
	entries, err := m.ReadDir(name, false)
	for i := 0; i < len(entries) && err == nil; i++ {
		err = m.lengthen(volume.Join(name, entries[i].Name), by)
	}
	return err
}

func (m *meter) Open(name string, flags abi.OpenFlags, perm abi.Mode) (fsys.File, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	var f fsys.File
	open := func() (err error) {
		f, err = m.Volume.Open(name, flags, perm)
		return err
	}
	_, err := m.Lstat(name)
	if err == abi.ENOENT && flags&abi.OpenCreate != 0 {
		err = m.naming(name, open)
	} else {
		err = open()
	}
	if err != nil {
		return nil, err
	}
	st, err := f.Stat()
	if err != nil {
		f.Close()
		return nil, err
	}
	b := m.billFor(name, &st)
	b.opens++
	return &meteredFile{f, m, b}, nil
}

type meteredFile struct {
	fsys.File
	meter *meter
	bill  *bill
}

// reach pays for the file to grow to offset+size. The caller holds the lock.
func (f *meteredFile) reach(offset int64, size int) error {
	if offset > math.MaxInt64-int64(size) {
		return abi.EFBIG
	}
	growth := max(offset+int64(size), f.bill.size) - f.bill.size
	err := f.meter.quota.charge(cost{bytes: growth})
	if err == nil {
		f.bill.size += growth
		f.bill.paid.bytes += growth
	}
	return err
}

func (f *meteredFile) WriteAt(b []byte, offset int64) (int, error) {
	f.meter.mu.Lock()
	defer f.meter.mu.Unlock()
	if err := f.reach(offset, len(b)); err != nil {
		return 0, err
	}
	return f.File.WriteAt(b, offset)
}

func (f *meteredFile) Append(b []byte) (int, int64, error) {
	f.meter.mu.Lock()
	defer f.meter.mu.Unlock()
	st, err := f.Stat()
	if err == nil {
		err = f.reach(st.Size, len(b))
	}
	if err != nil {
		return 0, 0, err
	}
	return f.File.Append(b)
}

func (f *meteredFile) Truncate(size int64) error {
	f.meter.mu.Lock()
	defer f.meter.mu.Unlock()
	if err := f.reach(size, 0); err != nil {
		return err
	}
	return f.File.Truncate(size)
}

func (f *meteredFile) Close() error {
	f.meter.mu.Lock()
	defer f.meter.mu.Unlock()
	err := f.File.Close()
	if err == nil {
		f.bill.opens--
		f.meter.settle(f.bill)
	}
	return err
}
