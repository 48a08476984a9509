package command

import (
	"fmt"
	"strings"
	"testing"
)

func TestParse(t *testing.T) {
	for args, want := range map[string]string{
		"-qn5 a":               "q= n=5 [a]",
		"a -n 5 b -q":          "n=5 q= [a b]",
		"-12q - -- -q":         "n=12 q= [- -q]",
		"--lines=3 --lines 4":  "n=3 n=4 []",
		"-i -i.bak --in-p=x a": "i= i=.bak i=x [a]",
		"-e -q -qex":           "e=-q q= e=x []",
		"--col --colour=x":     "c= c=x []",
		"--line":               "option '--line' is ambiguous; possibilities: '--lines' '--line-buffered'",
		"--quiet=1":            "option '--quiet' doesn't allow an argument",
		"--lines":              "option '--lines' requires an argument",
		"-qn":                  "option requires an argument -- 'n'",
		"-N":                   "invalid option -- 'N'",
		"--odd=1":              "unrecognized option '--odd=1'",
		"--quiet,":             "unrecognized option '--quiet,'",
		"-x":                   "option -x is not supported in nacre; use -q",
		"--xx":                 "option --xx is not supported in nacre; use -q",
	} {
		got := ""
		d := new(scratch).newDecl()
		for _, f := range [][2]string{
			{"q", "-q, --quiet, --silent"}, {"n", "-n, --lines=NUM, -NUM"}, {"l", "--line-buffered"}, {"e", "-e PATTERN"},
			{"i", "-i[SUFFIX], --in-place[=SUFFIX]"}, {"c", "--color[=WHEN], --colour[=WHEN]"},
		} {
			d.Flag(f[1], "").Func(func(value string) error { got += f[0] + "=" + value + " "; return nil })
		}
		d.Flag("-x N, --xx", "").Unsupported("use -q")
		p := new(Proc)
		if err := p.parse(d, strings.Fields(args)); err != nil {
			got = err.Error()
		} else {
			got += fmt.Sprint(p.Args)
		}
		if got != want {
			t.Errorf("%s: got %q, want %q", args, got, want)
		}
	}
}
