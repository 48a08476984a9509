package sed

import (
	"bytes"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/nacre-sh/nacre/internal/abi"
	"github.com/nacre-sh/nacre/internal/guest/command"
	"github.com/nacre-sh/nacre/internal/guest/command/commandtest"
)

// FuzzParse holds that any script gives an error, or a program whose jumps stay within it. A program
// that must end is also run, and must print the same whether lines pass in bulk or one by one.
func FuzzParse(f *testing.F) {
	for i, seed := range []string{
		`1,/a/I!{s/\(a\)[/]/\U\1&\x26/2gpw /dev/stdout`, ":a;N;$!ba;y/é\\n/ab/", "0~3{2,+1{p}};\\,x,,~4l 5",
		"a\\\n text\\", `0r x`, `s/a/\c`, "$e ls\nv 4.2", `/[[:a`, "#n\nq5", `/b/,$d;s//[&]/;2!G;h`, "2,4c x\n$i\\\ny",
		`s/^(a|b)*(.)\2$/\l\2\E\n/M;T e;=;:e`, `0,/\bc/{x;H;n;P};R x`, `/a/,/c/{/b/b;z;F};3~2Q`, `s|[^[:space:]]\{1,2\}|\d065\o101|3;t;N;W /dev/stderr`,
	} {
		f.Add(seed, "}", "a/\nb\n\nabb\nc é\nx", uint8(i))
		f.Add(seed, "", "a\nb\nc\nd\ne\nf\ng\n", uint8(0))
	}
	main := command.Main(Commands())
	f.Fuzz(func(t *testing.T, first, second, input string, mode uint8) {
		o, args := options{delimiter: '\n'}, []string{"sed", "-e", first, "-f", "script"}
		for bit, flag := range []string{"--posix", "-E", "-n", "-s", "-z"} {
			if mode>>bit&1 != 0 {
				args = append(args, flag)
			}
		}
		o.posix, o.extended = mode&1 != 0, mode&2 != 0
		p := newParser(&o)
		if p.parse(first, "") != nil || p.parse(second, "script") != nil {
			return
		}
		prog, err := p.finish()
		if err != nil {
			return
		}
		ends := len(prog.code) < 12 && len(input) < 200 // each instruction can multiply the text
		for i, in := range prog.code {
			jumps := in.name == '{' || in.name == 'b' || in.name == 't' || in.name == 'T'
			if jumps && in.number > len(prog.code) || in.name == '{' && in.number <= i {
				t.Fatalf("instruction %d, %c, goes to %d of %d", i, in.name, in.number, len(prog.code))
			}
			ends = ends && in.name != 'D' && (!jumps || in.number > i)
		}
		if !ends || mayExplode(prog, input) {
			return
		}
		world := commandtest.World{Files: map[string]string{"/script": second, "/in": input, "/x": "x\ny"}}
		args = append(args, "in", "x")
		inBulk := world.Run(main, args...)
		world.ReadSize = 1 + int(mode>>5)
		if single := world.Run(main, append(args, "-u")...); inBulk.Crashed() || inBulk != single && inBulk.Status != abi.ExitBrokenPipe {
			t.Errorf("in bulk: %#v\none by one: %#v", inBulk, single)
		}
	})
}

// mayExplode reports whether prog could make its text grow by more than a few doublings.
func mayExplode(prog *program, input string) bool {
	doublings, holds := 0, false
	for _, in := range prog.code {
		switch in.name {
		case 's':
			doublings += 4
		case 'G', 'H':
			doublings, holds = doublings+1, true
		case 'g', 'x':
			holds = true
		}
	}
	if holds {
		doublings *= 3 + strings.Count(input, "\n") + strings.Count(input, "\x00")
	}
	return doublings > 12
}

func TestFirstLines(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		lengths := rapid.SliceOfN(rapid.IntRange(0, 700), 1, 200).Draw(t, "lengths")
		limit := rapid.IntRange(1, 220).Draw(t, "limit")
		var text []byte
		wantSize, wantLines := 0, min(limit, len(lengths))
		for i, n := range lengths {
			if text = append(append(text, bytes.Repeat([]byte("x"), n)...), '\n'); i < limit {
				wantSize = len(text)
			}
		}
		if size, lines := firstLines(text, '\n', int64(limit)); size != wantSize || lines != int64(wantLines) {
			t.Fatalf("got %d bytes in %d lines, want %d in %d", size, lines, wantSize, wantLines)
		}
	})
}
