package boundarytest

import (
	"testing"
	"time"

	"github.com/nacre-sh/nacre/internal/abi"
	"github.com/nacre-sh/nacre/internal/boundary"
	"github.com/nacre-sh/nacre/internal/fsys"
	"github.com/nacre-sh/nacre/internal/kernel"
	"github.com/nacre-sh/nacre/internal/wiring"
	_ "github.com/nacre-sh/nacre/vfs" // sets its part of package wiring
)

// succeed is a Launcher whose every command does nothing.
type succeed struct{}

func (succeed) Knows(string) bool                    { return true }
func (succeed) Launch(kernel.Target) kernel.Program  { return func(*kernel.Process) int { return 0 } }
func (succeed) Missing(kernel.Target) kernel.Program { return nil }

func (succeed) Admit(*kernel.Process, []string) (string, func(int)) { return "", func(int) {} }

// UnderKernel runs program as a process of a real kernel with small limits, whose files are all in
// memory. It fails the test if the host panics.
func UnderKernel(t *testing.T, timeout time.Duration, program func(boundary.Process)) {
	tree, err := wiring.NewTree(nil, fsys.Config{MaxBytes: 1 << 20, MaxEntries: 100, Programs: fsys.NewPrograms([]string{"true"})})
	if err != nil {
		t.Fatal(err)
	}
	defer tree.Close()
	k := kernel.New(kernel.Config{Tree: tree, Limits: kernel.Limits{Memory: 4 << 20, Processes: 4, Descriptors: 16}})
	defer k.Close()
	outcome, err := k.Run(t.Context(), kernel.RunConfig{
		Launcher: succeed{}, Start: abi.Start{Args: []string{"test"}}, Dir: abi.TempDir, Timeout: timeout,
		Program: func(p *kernel.Process) int {
			if p.Start().Kind == abi.StartRun {
				program(p)
			}
			return 0
		},
	})
	if err != nil || outcome.Stop != nil && outcome.Stop.Cause == kernel.Crashed {
		t.Fatal(err, outcome.Stop)
	}
}
