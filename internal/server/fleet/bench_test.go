package fleet_test

import (
	"fmt"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/spf13/afero"

	"github.com/nacre-sh/nacre/internal/server/fleet"
)

// BenchmarkCommit saves a small file in each of several shells at once, among 2,000 others.
func BenchmarkCommit(b *testing.B) {
	n := start(b, fleet.Config{})
	ids := make([]string, 2000)
	for i := range ids {
		ids[i] = n.create()
	}
	for _, shells := range []int{1, 64} {
		b.Run(fmt.Sprint(shells, "-shells"), func(b *testing.B) {
			before := n.Stats().Bytes
			var done atomic.Int64
			var all sync.WaitGroup
			for _, id := range ids[:shells] {
				all.Go(func() {
					for done.Add(1) <= int64(b.N) {
						hold := n.acquire(id)
						check(b, afero.WriteFile(hold.Shell.Files(), "f", []byte("text"), 0o644), hold.Commit(b.Context()))
						hold.Release()
					}
				})
			}
			all.Wait()
			b.ReportMetric(float64(n.Stats().Bytes-before)/float64(b.N), "stored-B/op")
		})
	}
}

// BenchmarkBigShell appends a line to a file of 100 MiB, and reads that shell back into memory.
func BenchmarkBigShell(b *testing.B) {
	n := start(b, fleet.Config{})
	id := n.create()
	n.run(id, `head -c 100M /dev/urandom > big`, "")
	b.Run("load", func(b *testing.B) {
		for b.Loop() {
			n.evictAll()
			n.acquire(id).Release()
		}
	})
	b.Run("append", func(b *testing.B) {
		before := n.Stats().Bytes
		for b.Loop() {
			n.run(id, `echo line >> big`, "")
		}
		b.ReportMetric(float64(n.Stats().Bytes-before)/float64(b.N), "stored-B/op")
	})
}
