package main

import (
	"bytes"
	"cmp"
	"context"
	"fmt"

	"github.com/nacre-sh/nacre/bench/internal/page"
	"github.com/nacre-sh/nacre/interp"
	"github.com/nacre-sh/nacre/policy"
)

// scaleInput fills a Shell with $1 times 2 MB of text, a slightly changed copy, and $1 times 1,000 files.
const scaleInput = `set -e; cd /tmp
	awk -v n=$(($1 * 50000)) 'BEGIN { for (i = 0; i < n; i++) printf "%d,item %d,some more text to read\n", i * 7919 % 1000003, i }' >text
	sed '0~1000s/more/less/' text >other
	for d in $(seq $(($1 * 10))); do mkdir -p tree/$d; head -100 text | split -l1 - tree/$d/; done`

var scaleWorkloads = []string{
	"cat text | wc", "grep -c 'item [0-9]*5,' text", "sed s/text/word/ text | tail -1", "awk -F, '{ n += $1 } END { print n }' text",
	"cut -d, -f2 text | tr a-z A-Z | uniq | tail -1", "base64 text | sha256sum", "gzip -1 <text | zcat | cksum",
	"sort text | tail -1", "diff text other | wc -l",
	"find tree -type f | wc -l", "grep -r item tree | wc -l", "tar c tree | wc -c", "cp -r tree copy; rm -r copy",
}

// measureScale prints how the time and the memory of each workload grow with ten times the input.
// The input is in memory, and the memory is the least limit, by powers of two, that it runs under.
func measureScale(ctx context.Context, b *bench) error {
	const small, large = "input", "10× input"
	var shells [2]*scaled
	for i, factor := range []string{"1", "10"} {
		s, err := newScaled(ctx, b.engine, factor)
		if err != nil {
			return err
		}
		defer s.shell.Close()
		shells[i] = s
	}
	t := page.Table{{"scale", small, large, "growth", "memory limit"}}
	for _, script := range scaleWorkloads {
		timings, err := race([]entrant{
			{name: small, run: inShell(ctx, shells[0].shell, script)},
			{name: large, run: inShell(ctx, shells[1].shell, script), apart: true},
		}, b.budget, usualTurn)
		if err != nil {
			return err
		}
		b.mustBeRight(script, timings[small], timings[large])
		var memory [2]int64
		for i, s := range shells {
			if memory[i], err = s.leastMemory(ctx, script); err != nil {
				return err
			}
		}
		t.Add(codeCell(script), timings[small].String(), timings[large].String(),
			formatSpeed(timings[small], timings[large]), fmt.Sprintf("%d → %d MiB", memory[0]>>20, memory[1]>>20))
	}
	b.addSection("scale", t)
	return nil
}

// scaled is a Shell that holds the input at one size.
type scaled struct {
	engine   *interp.Engine
	shell    *interp.Shell
	snapshot bytes.Buffer
}

func newScaled(ctx context.Context, engine *interp.Engine, factor string) (*scaled, error) {
	shell, err := engine.NewShell(ctx, interp.ShellConfig{})
	if err != nil {
		return nil, err
	}
	s := &scaled{engine: engine, shell: shell}
	result, err := shell.Run(ctx, interp.Request{Script: scaleInput, Args: []string{factor}})
	if err == nil && result.ExitCode != 0 {
		err = fmt.Errorf("making the input: %s", result.Stderr)
	}
	return s, cmp.Or(err, shell.Save(ctx, &s.snapshot))
}

func (s *scaled) leastMemory(ctx context.Context, script string) (int64, error) {
	for limit := int64(8 << 20); ; limit *= 2 {
		config := interp.ShellConfig{Policy: policy.Policy{Limits: policy.Limits{Memory: limit}}}
		shell, err := s.engine.RestoreShell(ctx, config, bytes.NewReader(s.snapshot.Bytes()))
		if err != nil {
			return 0, err
		}
		result, err := shell.Run(ctx, interp.Request{Script: script})
		shell.Close()
		switch {
		case err != nil || result.ExitCode == 0 && len(result.Stderr) == 0:
			return limit, err
		case result.Stopped != interp.StopLimit || limit >= 1<<30:
			return 0, fmt.Errorf("%s: status %d: %s", script, result.ExitCode, result.Stderr)
		}
	}
}
