// Bench times nacre, through its public API, beside bash -c and bare exec.
//
//	go run ./bench [-group calls] [-only NAME] [-tree DIR]
//
// It needs bash and the GNU tools. The contenders take turns within each round, so that a change in
// the machine's load falls on all of them alike, and every output is compared with bash's.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"runtime/pprof"
	"strings"
	"time"

	"github.com/nacre-sh/nacre/interp"
)

type options struct {
	groups, only, tree, cpuProfile string
	budget                         time.Duration
}

func main() {
	var o options
	flag.StringVar(&o.groups, "group", "calls,bulk,loops,git,host,scale", "the groups of workloads to run, with commas between")
	flag.StringVar(&o.only, "only", "", "run only the workload of this name")
	flag.StringVar(&o.tree, "tree", "", "keep the input in this directory, and reuse it (default: a temporary one)")
	flag.StringVar(&o.cpuProfile, "cpuprofile", "", "write a profile of the host process to this file")
	flag.DurationVar(&o.budget, "time", time.Second, "how long to time each workload, beyond its least number of rounds")
	flag.Parse()
	if err := run(context.Background(), o); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context, o options) error {
	tables, err := selectTables(strings.Split(o.groups, ","), o.only)
	if err != nil {
		return err
	}
	tree, cleanUp, err := prepareTree(o.tree)
	if err != nil {
		return err
	}
	defer cleanUp()
	engine, err := interp.NewEngine(ctx, interp.EngineConfig{})
	if err != nil {
		return err
	}
	defer engine.Close()
	if err := engine.Warm(ctx); err != nil {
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

	allRight := true
	for _, measure := range tables {
		right, err := measure(ctx, os.Stdout, engine, tree, o.budget)
		if err != nil {
			return err
		}
		allRight = allRight && right
	}
	if !allRight {
		return errors.New("an output differed from bash's")
	}
	return nil
}
