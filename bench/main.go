// Bench times nacre, through its public API, beside bash -c, bare exec and other in-process shells.
//
//	go run ./bench [-write]
//	go run ./bench [-group calls] [-only NAME] [-peers bashkit] [-tree DIR]
//
// It needs bash and the GNU tools. The contenders take turns within each round, so that a change in
// the machine's load falls on all of them alike, and every output is compared with bash's.
package main

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"runtime/pprof"
	"slices"
	"strings"
	"time"

	"github.com/nacre-sh/nacre/bench/internal/page"
	"github.com/nacre-sh/nacre/interp"
)

type options struct {
	groups, only, peerList, keptTree, cpuProfile string
	budget                                       time.Duration
	write, serve                                 bool
}

// bench is one run.
type bench struct {
	options
	report
	engine *interp.Engine
	tree   string
	peers  []peer
}

// part takes the timings of one group, and adds them to the report.
type part struct {
	name    string
	measure func(context.Context, *bench) error
	named   bool // its workloads have names, for -only
}

var parts = []part{
	{"calls", group{"calls", callsDir, workloads("calls"), usualTurn, true}.measure, true},
	{"cold", group{"cold", callsDir, workloads("calls"), 0, false}.measure, true},
	{"bulk", group{"bulk", ".", workloads("bulk"), usualTurn, true}.measure, true},
	{"loops", group{"loops", callsDir, workloads("loops"), usualTurn, true}.measure, true},
	{"git", measureGit, true},
	{"start", measureStart, false},
	{"shells", measureThroughput, false},
	{"memory", measureMemory, false},
	{"host", measureHost, false},
	{"scale", measureScale, false},
}

func partNames() (names []string) {
	for _, p := range parts {
		names = append(names, p.name)
	}
	return names
}

func main() {
	var o options
	flag.StringVar(&o.groups, "group", "", "run only these of "+strings.Join(partNames(), ","))
	flag.StringVar(&o.only, "only", "", "run only the workload of this name")
	flag.StringVar(&o.peerList, "peers", "", "compare with these of "+strings.Join(peerNames, ",")+", or none (default: all, but none with -group or -only)")
	flag.StringVar(&o.keptTree, "tree", "", "keep the input in this directory, and reuse it (default: a temporary one)")
	flag.StringVar(&o.cpuProfile, "cpuprofile", "", "write a profile of the host process to this file")
	flag.DurationVar(&o.budget, "time", time.Second, "how long to time each workload, beyond its least number of rounds")
	flag.BoolVar(&o.write, "write", false, "put the tables and the chart in docs/performance.md")
	flag.BoolVar(&o.serve, "serve", false, "be a worker of another benchmark, given a root and a directory")
	flag.Parse()
	var err error
	switch ctx := context.Background(); {
	case o.serve:
		err = serve(ctx, flag.Arg(0), flag.Arg(1), os.Stdin, os.Stdout)
	case flag.NArg() > 0:
		err = fmt.Errorf("%q is not a flag: see -help", flag.Arg(0))
	default:
		err = run(ctx, o)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

// choose returns the parts to run, and the names of the peers.
func (o options) choose() (chosen []part, peers []string, err error) {
	whole := o.groups == "" && o.only == ""
	if o.write && !whole {
		return nil, nil, errors.New("-write needs a whole run: leave out -group and -only")
	}
	for name := range strings.SplitSeq(cmp.Or(o.groups, strings.Join(partNames(), ",")), ",") {
		i := slices.Index(partNames(), name)
		if i < 0 {
			return nil, nil, fmt.Errorf("no group is named %q: see -help", name)
		}
		if o.only == "" || parts[i].named {
			chosen = append(chosen, parts[i])
		}
	}
	switch {
	case o.peerList == "" && whole:
		peers = peerNames
	case o.peerList != "" && o.peerList != "none":
		peers = strings.Split(o.peerList, ",")
	}
	return chosen, peers, nil
}

func run(ctx context.Context, o options) error {
	chosen, peers, err := o.choose()
	if err != nil {
		return err
	}
	b := &bench{options: o, report: report{sections: map[string]string{}, headlines: page.Table{{"speed", "ratio"}}}}
	if b.peers, err = installPeers(peers); err != nil {
		return err
	}
	var cleanUp func()
	if b.tree, cleanUp, err = prepareTree(o.keptTree); err != nil {
		return err
	}
	defer cleanUp()
	if b.engine, err = interp.NewEngine(ctx, interp.EngineConfig{}); err != nil {
		return err
	}
	defer b.engine.Close()
	if err := b.engine.Warm(ctx); err != nil {
		return err
	}
	if o.cpuProfile != "" {
		f, err := os.Create(o.cpuProfile)
		if err != nil {
			return err
		}
		defer f.Close()
		if err := pprof.StartCPUProfile(f); err != nil {
			return err
		}
		defer pprof.StopCPUProfile()
	}
	for _, p := range chosen {
		if err := p.measure(ctx, b); err != nil {
			return fmt.Errorf("%s: %w", p.name, err)
		}
	}
	return b.finish()
}

func (b *bench) finish() error {
	if len(b.sections) == 0 {
		return fmt.Errorf("no workload is named %q: see bench/workloads.json", b.only)
	}
	if len(b.headlines) > 1 {
		b.addSection("headlines", b.headlines)
	}
	if len(b.faults) > 0 {
		return fmt.Errorf("an answer differed from bash's: %s", strings.Join(b.faults, ", "))
	}
	if !b.options.write {
		return nil
	}
	b.addSection("machine", describeMachine())
	return b.report.write()
}
