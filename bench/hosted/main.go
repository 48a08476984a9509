// Hosted measures a real nacred process over loopback HTTP, and checks every answer.
//
//	go run ./bench/hosted [-write]
//	go run ./bench/hosted -part soak [-write]
//
// It needs Linux, bash and the GNU tools, and fails if a target is missed. docs/sizing.md gives the method.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"github.com/nacre-sh/nacre/bench/internal/page"
	"github.com/nacre-sh/nacre/internal/server/servertest"
)

type options struct {
	parts, binary          string
	shells, active, noisy  int
	time, settle, soakTime time.Duration
	write                  bool
}

// bench is one run.
type bench struct {
	options
	out    io.Writer
	nacred servertest.Binary
	// root is the repository, and dir holds all that the run makes.
	root, dir string
	calls     []trial

	sections map[string]string // Markdown, by the name of its marker in the page
	missed   []string
}

var parts = map[string]func(*bench, context.Context) error{
	"load": (*bench).measureLoad, "neighbour": (*bench).measureNeighbour, "soak": (*bench).soak,
}

func main() {
	serveBashIfAsked()
	var o options
	flag.StringVar(&o.parts, "part", "load,neighbour", "run these of load, neighbour and soak")
	flag.StringVar(&o.binary, "nacred", "", "measure this program (default: build it)")
	flag.IntVar(&o.shells, "shells", 10_000, "how many shells the load makes")
	flag.IntVar(&o.active, "active", 200, "how many of them are kept busy")
	flag.IntVar(&o.noisy, "noisy", 256, "how many runs the noisy tenant keeps going; the default is its quota")
	flag.DurationVar(&o.time, "time", 10*time.Second, "how long to take each figure")
	flag.DurationVar(&o.settle, "settle", 22*time.Second, "how long to leave the shells before they count as idle")
	flag.DurationVar(&o.soakTime, "soak", 15*time.Minute, "how long the soak lasts")
	flag.BoolVar(&o.write, "write", false, "put the tables in docs/sizing.md")
	flag.Parse()

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	b := &bench{options: o, out: os.Stdout}
	err := b.run(ctx, flag.Args())
	if stop(); err == nil && len(b.missed) > 0 {
		err = errors.New("these targets were missed:\n  " + strings.Join(b.missed, "\n  "))
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "hosted:", err)
		os.Exit(1)
	}
}

func (o options) check(args []string) error {
	if len(args) > 0 {
		return fmt.Errorf("%q is not a flag: see -help", args[0])
	}
	for name := range strings.SplitSeq(o.parts, ",") {
		if parts[name] == nil {
			return fmt.Errorf("no part is named %q: see -help", name)
		}
	}
	if min(o.active, o.noisy) < 1 || o.active > o.shells || min(o.time, o.soakTime) <= 0 {
		return errors.New("-active must be from 1 to -shells, and -noisy, -time and -soak positive")
	}
	return nil
}

func (b *bench) run(ctx context.Context, args []string) (err error) {
	if err := b.check(args); err != nil {
		return err
	}
	if b.dir, err = os.MkdirTemp("", "nacre-hosted"); err != nil {
		return err
	}
	defer os.RemoveAll(b.dir)
	if err := b.prepare(ctx); err != nil {
		return err
	}
	b.sections = map[string]string{"machine": page.Machine().String()}
	for name := range strings.SplitSeq(b.parts, ",") {
		if err := parts[name](b, ctx); err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
	}
	if !b.write {
		return nil
	}
	return page.Rewrite(filepath.Join(b.root, "docs", "sizing.md"), b.sections)
}

// inputDir is a copy of Go's package net, in the run's directory.
const inputDir = "net"

// prepare makes the input, learns bash's answers, and builds nacred.
func (b *bench) prepare(ctx context.Context) error {
	text, err := exec.CommandContext(ctx, "go", "env", "GOROOT", "GOMOD").Output()
	if err != nil {
		return fmt.Errorf("go env: %w", err)
	}
	goroot, gomod, _ := strings.Cut(strings.TrimSpace(string(text)), "\n")
	b.root = filepath.Dir(gomod)
	input := filepath.Join(b.dir, inputDir)
	if err := os.CopyFS(input, os.DirFS(filepath.Join(goroot, "src", inputDir))); err != nil {
		return err
	}
	if b.calls, err = readCalls(ctx, b.root, input); err != nil {
		return err
	}
	if b.nacred.Path = b.binary; b.binary == "" {
		b.nacred, err = servertest.Build(b.dir)
	}
	return err
}

func (b *bench) addSection(name, content string) {
	b.sections[name] = content
	fmt.Fprintln(b.out, content)
}

// expect notes a target that was missed. The run goes on, so that all its figures are seen.
func (b *bench) expect(met bool, target string) {
	if !met {
		b.missed = append(b.missed, target)
	}
}
