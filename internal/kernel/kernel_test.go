package kernel

import (
	"bytes"
	"context"
	"io"
	"slices"
	"strings"
	"testing"
	"time"

	"go.uber.org/goleak"
	"pgregory.net/rapid"

	"github.com/nacre-sh/nacre/internal/abi"
	"github.com/nacre-sh/nacre/internal/fsys"
	"github.com/nacre-sh/nacre/internal/wiring"
	_ "github.com/nacre-sh/nacre/vfs" // sets its part of package wiring
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// programs is a Launcher of Go functions.
type programs map[string]Program

func (l programs) Knows(name string) bool { return l[name] != nil }

func (l programs) Launch(t Target) Program {
	if strings.Contains(t.Name, "/") {
		return Refusal("no machine code")
	}
	return l[t.Name]
}

func (programs) Missing(Target) Program { return nil }

func (programs) Admit(*Process, []string) (string, func(int)) { return "", func(int) {} }

// testKernel is a Kernel and the commands that its runs get.
type testKernel struct {
	*Kernel
	commands programs
}

func forever(p *Process) int {
	for {
		_ = p.Sleep(time.Hour)
	}
}

func printArgs(p *Process) int {
	must(p.Write(abi.Stdout, []byte(p.Start().Program+":"+strings.Join(p.Start().Args, ",")+"\n")))
	return 0
}

// must panics on an error, which stops the run as a crash.
func must[T any](value T, err error) T {
	check(err)
	return value
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

var roomy = Limits{Memory: 64 << 20, Processes: 16, Descriptors: 32}

// newKernel returns a Kernel that must hold nothing once it has been closed.
func newKernel(t testing.TB, limits Limits, commands programs) testKernel {
	var names []string
	for name := range commands {
		names = append(names, name)
	}
	tree, err := wiring.NewTree(nil, fsys.Config{Programs: fsys.NewPrograms(names)})
	if err != nil {
		t.Fatal(err)
	}
	k := New(Config{Tree: tree, Limits: limits})
	t.Cleanup(func() {
		k.Close()
		tree.Close()
		if k.memory != 0 || k.openFiles.Load() != 0 || len(k.processes)+len(k.runs) != 0 {
			t.Errorf("left behind: %d bytes, %d files, %d processes, %d runs",
				k.memory, k.openFiles.Load(), len(k.processes), len(k.runs))
		}
	})
	return testKernel{k, commands}
}

func run(k testKernel, program Program) (Outcome, string) {
	var out strings.Builder
	outcome := must(k.Run(context.Background(), RunConfig{
		Launcher: k.commands, Program: program, Dir: "/tmp", Timeout: time.Minute, Stdout: &out, Stderr: &out,
	}))
	return outcome, out.String()
}

// runWell runs a program that is to end by itself, and returns its output.
func runWell(t testing.TB, k testKernel, program func(p *Process)) string {
	t.Helper()
	outcome, out := run(k, func(p *Process) int { program(p); return 0 })
	if outcome.Stop != nil || outcome.Status.Code != 0 {
		t.Fatalf("stop %v, status %v", outcome.Stop, outcome.Status)
	}
	return out
}

func spawn(p *Process, name string, files ...abi.Redirect) abi.PID {
	return must(p.Spawn(&abi.Command{Args: []string{name}, Files: files}))
}

func wait(p *Process, pid abi.PID) abi.Status {
	_, status, err := p.Wait(pid, 0)
	return must(status, err)
}

func pipeOf(p *Process) (r, w abi.FD) {
	r, w, err := p.Pipe()
	return r, must(w, err)
}

func readAll(p *Process, fd abi.FD, chunk int) (all []byte) {
	buf := make([]byte, chunk)
	for n := must(p.Read(fd, buf)); n > 0; n = must(p.Read(fd, buf)) {
		all = append(all, buf[:n]...)
	}
	return all
}

func writeFile(p *Process, name, data string, perm abi.Mode) {
	fd := must(p.Open(name, abi.OpenReplace, perm))
	must(p.Write(fd, []byte(data)))
	check(p.Close(fd))
}

func TestPipeCarriesEveryByteInOrder(t *testing.T) {
	var writes [][]byte
	k := newKernel(t, roomy, programs{"write": func(p *Process) int {
		for _, b := range writes {
			must(p.Write(abi.Stdout, b))
		}
		return 0
	}})
	rapid.Check(t, func(rt *rapid.T) {
		writes = nil
		for i, n := range rapid.SliceOfN(rapid.IntRange(0, 3*pipeSize), 0, 6).Draw(rt, "sizes") {
			writes = append(writes, bytes.Repeat([]byte{byte(i), 1, 2, 3, 4, 5, 6}, n)[:n])
		}
		chunk := rapid.IntRange(500, 2*pipeSize).Draw(rt, "chunk")
		var got []byte
		runWell(t, k, func(p *Process) {
			r, w := pipeOf(p)
			pid := spawn(p, "write", abi.Redirect{To: abi.Stdout, From: w})
			check(p.Close(w))
			got = readAll(p, r, chunk)
			wait(p, pid)
		})
		if want := bytes.Join(writes, nil); !bytes.Equal(got, want) {
			rt.Fatalf("got %d bytes that differ from the %d written", len(got), len(want))
		}
	})
}

func TestClosingAPipeReleasesItsBlockedWriter(t *testing.T) {
	k := newKernel(t, roomy, programs{"flood": func(p *Process) int {
		if n, err := p.Write(abi.Stdout, make([]byte, 4*pipeSize)); err != abi.EPIPE || n > pipeSize+1 {
			return 1
		}
		return abi.ExitBrokenPipe
	}})
	runWell(t, k, func(p *Process) {
		r, w := pipeOf(p)
		pid := spawn(p, "flood", abi.Redirect{To: abi.Stdout, From: w})
		must(p.Read(r, make([]byte, 1)))
		check(p.Close(r))
		if status := wait(p, pid); status.Code != abi.ExitBrokenPipe {
			t.Errorf("status %v", status)
		}
	})
}

func TestBufferActsAsAFile(t *testing.T) {
	k := newKernel(t, roomy, nil)
	rapid.Check(t, func(rt *rapid.T) {
		offsets := rapid.SliceOfN(rapid.IntRange(-3*pageSize, 3*pageSize), 1, 5).Draw(rt, "offsets")
		var want, got []byte
		runWell(t, k, func(p *Process) {
			fd := must(p.Buffer())
			resize := func(n int) { want = append(want, make([]byte, max(0, n-len(want)))...)[:n] }
			for i, offset := range offsets {
				if offset < 0 {
					check(p.Truncate(fd, int64(-offset)))
					resize(-offset)
					continue
				}
				data := bytes.Repeat([]byte{byte(i + 1)}, 1+offset/2)
				must(p.SeekTo(fd, int64(offset), io.SeekStart))
				must(p.Write(fd, data))
				resize(max(len(want), offset+len(data)))
				copy(want[offset:], data)
			}
			must(p.SeekTo(fd, 0, io.SeekStart))
			got = readAll(p, fd, 300_000)
		})
		if !bytes.Equal(got, want) {
			rt.Fatalf("got %d bytes that differ from the %d wanted", len(got), len(want))
		}
	})
}

func TestOnlyScriptDescriptorsAreInherited(t *testing.T) {
	var private abi.FD
	k := newKernel(t, roomy, programs{"child": func(p *Process) int {
		for fd, want := range map[abi.FD]error{7: nil, 8: abi.EBADF, private: abi.EBADF} {
			if _, err := p.Fstat(fd); err != want {
				t.Errorf("Fstat(%d) = %v, want %v", fd, err, want)
			}
		}
		return 0
	}})
	runWell(t, k, func(p *Process) {
		private = must(p.Buffer())
		check(p.Dup2(private, 7))
		check(p.Dup2(private, 8))
		wait(p, spawn(p, "child", abi.Redirect{To: 8, From: abi.NoFD}))
	})
}

func TestCommandsAreFoundThroughPathLinksAndInterpreters(t *testing.T) {
	k := newKernel(t, roomy, programs{"show": printArgs, "bash": printArgs})
	out := runWell(t, k, func(p *Process) {
		writeFile(p, "script", "#! /bin/show  -x y \nbody", 0o755)
		writeFile(p, "bare", "echo", 0o755)
		writeFile(p, "plain", "echo", 0o644)
		writeFile(p, "loop", "#!/tmp/loop", 0o755)
		writeFile(p, "elf", "\x7fELF\x00", 0o755)
		check(p.Symlink("/usr/bin/show", "link"))
		for _, name := range []string{"show", "/bin/show", "link", "script", "./bare", "./elf", "plain", "./loop", "/tmp", "nope"} {
			pid, err := p.Spawn(&abi.Command{Args: []string{name, "a"}, Env: []string{"PATH=/usr/bin:/tmp"}})
			if err != nil {
				must(p.Write(abi.Stdout, []byte(name+": "+err.Error()+"\n")))
				continue
			}
			wait(p, pid)
		}
	})
	const want = `show:show,a
show:/bin/show,a
show:link,a
show:/bin/show,-x y,/tmp/script,a
bash:/usr/bin/bash,./bare,a
nacre: no machine code
plain: Permission denied
./loop: Too many levels of symbolic links
/tmp: Is a directory
nope: No such file or directory
`
	if out != want {
		t.Errorf("got:\n%swant:\n%s", out, want)
	}
}

func TestExecKeepsTheNumberAndDecidesTheStatus(t *testing.T) {
	k := newKernel(t, roomy, programs{
		"first":  func(p *Process) int { check(p.Exec(&abi.Command{Args: []string{"second"}})); return 1 },
		"second": func(p *Process) int { return int(p.Start().PID) },
	})
	runWell(t, k, func(p *Process) {
		pid := spawn(p, "first")
		if status := wait(p, pid); status.Code != int(pid) {
			t.Errorf("status %v, want %d", status, pid)
		}
	})
}

func TestSignals(t *testing.T) {
	k := newKernel(t, roomy, programs{
		"forever": forever,
		"leader": func(p *Process) int {
			spawn(p, "forever")
			must(p.Write(abi.Stdout, []byte("!")))
			return forever(p)
		},
		"signaller": func(p *Process) int { check(p.Kill(abi.ShellPID, abi.SIGHUP)); return forever(p) },
	})
	runWell(t, k, func(p *Process) {
		r, w := pipeOf(p)
		leader := must(p.Spawn(&abi.Command{Args: []string{"leader"}, NewGroup: true, Files: []abi.Redirect{{To: abi.Stdout, From: w}}}))
		check(p.Close(w))
		must(p.Read(r, make([]byte, 1)))
		check(p.Kill(-leader, abi.SIGTERM))
		readAll(p, r, 1) // ends only when the whole group has
		if status := wait(p, leader); status != (abi.Status{Code: 143, Signal: abi.SIGTERM}) {
			t.Errorf("a killed group's leader: %v", status)
		}

		check(p.HandleSignal(abi.SIGTERM, abi.SignalIgnore))
		check(p.HandleSignal(abi.SIGHUP, abi.SignalCatch))
		child := spawn(p, "signaller")
		if _, _, err := p.Wait(child, abi.WaitInterruptible); err != abi.EINTR || !p.TakeSignals().Has(abi.SIGHUP) {
			t.Errorf("a caught signal gave Wait %v", err)
		}
		check(p.Kill(child, abi.SIGTERM))
		check(p.Kill(child, abi.SIGKILL))
		if status := wait(p, child); status.Signal != abi.SIGKILL {
			t.Errorf("a child that inherited an ignored signal: %v", status)
		}
	})
}

func TestLimitsStopTheRunAndNameThemselves(t *testing.T) {
	for want, program := range map[string]Program{
		"process limit of 16": func(p *Process) int {
			for {
				spawn(p, "forever")
			}
		},
		"memory limit of 64 MiB": func(p *Process) int {
			_, _, err := p.Copy(must(p.Buffer()), must(p.Open("/dev/zero", abi.OpenRead, 0)), -1)
			panic(err)
		},
		"internal error: boom": func(*Process) int { panic("boom") },
	} {
		k := newKernel(t, roomy, programs{"forever": forever})
		outcome, _ := run(k, func(p *Process) int { check(p.SaveState([]byte("state"))); return program(p) })
		if outcome.Stop == nil || !strings.Contains(outcome.Stop.Message, want) || outcome.State != nil {
			t.Errorf("got %+v, want a stop with %q and no state", outcome, want)
		}
	}
}

func TestDescriptorLimit(t *testing.T) {
	for name, more := range map[string]func(p *Process) (abi.FD, error){
		"Open": func(p *Process) (abi.FD, error) { return p.Open("/dev/null", abi.OpenRead, 0) },
		"Dup":  func(p *Process) (abi.FD, error) { return p.Dup(abi.Stdin) },
	} {
		outcome, _ := run(newKernel(t, roomy, nil), func(p *Process) (count int) {
			for _, err := more(p); err == nil; _, err = more(p) {
				count++
			}
			return count
		})
		if outcome.Status.Code != roomy.Descriptors || len(outcome.Notices) != 1 {
			t.Errorf("%s: %+v", name, outcome)
		}
	}
}

func TestAGreedyJobYieldsToALaterRun(t *testing.T) {
	full := make(chan struct{})
	k := newKernel(t, roomy, programs{"hog": func(p *Process) int {
		p.Charge(60 << 20)
		close(full)
		return forever(p)
	}})
	var hog abi.PID
	runWell(t, k, func(p *Process) { hog = spawn(p, "hog") })
	<-full
	runWell(t, k, func(p *Process) {
		p.Charge(10 << 20)
		if status := wait(p, hog); status.Signal != abi.SIGKILL {
			t.Errorf("the earlier run's job: %v", status)
		}
	})
}

func TestADeadlineEndsARunThatWaitsForInput(t *testing.T) {
	input, unblock := io.Pipe()
	defer unblock.Close()
	outcome := must(newKernel(t, roomy, nil).Run(t.Context(), RunConfig{
		Program: func(p *Process) int { return len(readAll(p, abi.Stdin, 1)) },
		Dir:     "/", Timeout: 10 * time.Millisecond, Stdin: input,
	}))
	if outcome.Stop == nil || outcome.Stop.Cause != TimedOut {
		t.Errorf("got %+v", outcome)
	}
}

func TestKeptDescriptorsFollowTheNewRunsStreams(t *testing.T) {
	k := newKernel(t, roomy, nil)
	k.config.KeepDescriptors = true
	runWell(t, k, func(p *Process) { check(p.Dup2(abi.Stdout, 3)) })
	if out := runWell(t, k, func(p *Process) { must(p.Write(3, []byte("kept"))) }); out != "kept" {
		t.Errorf("got %q", out)
	}
}

func TestNoticesAreBounded(t *testing.T) {
	outcome, _ := run(newKernel(t, roomy, nil), func(p *Process) int {
		for i := range 1000 {
			p.ReportUnsupported(strings.Repeat("é", i/2))
		}
		return 0
	})
	if len(outcome.Notices) != maxNotices+1 || len(slices.Compact(outcome.Notices)) != maxNotices+1 {
		t.Errorf("%d notices", len(outcome.Notices))
	}
}
