package minimize

import (
	"fmt"
	"slices"
	"strings"
)

var (
	goTest = filter{
		verbatim: []string{"-json", "--json", "-list", "--list", "-bench", "--bench", "-n", "-x"},
		reduce:   reduceGoTest,
	}

	goPackageEnd    = newPattern(`^(ok  |FAIL|\?   )\t\S+[\t ]`)
	goPackageFailed = newPattern(`^FAIL\t`)
	goPackageOK     = newPattern(`^ok  \t`)
	goPackagePlain  = newPattern(`^ok  \t\S+\t(\(cached\)|[\d.]+s)$`) // with no coverage or remark
	goPackageEmpty  = newPattern(`^\?   \t\S+\t\[no test files\]$`)
)

// reduceGoTest drops the tests that passed without a word. A package's "ok" line is its total, and
// goes only if it is all that is left of the package and another has failed.
func reduceGoTest(lines []string) ([]string, bool) {
	if !goPackageEnd.in(lines) && !slices.ContainsFunc(lines, isGoRun) {
		return nil, false
	}
	failed := goPackageFailed.in(lines)
	tested := failed || goPackageOK.in(lines)
	var kept []string
	var tests, packages int
	for rest := without(lines, goDownload.matches); len(rest) > 0; {
		n := slices.IndexFunc(rest, goPackageEnd.matches) + 1
		if n == 0 {
			n = len(rest)
		}
		report, passes := reduceGoPackage(rest[:n])
		rest = rest[n:]
		tests += passes
		switch alone := len(report) == 1; {
		case alone && failed && goPackagePlain.matches(report[0]):
			packages++
		case alone && tested && goPackageEmpty.matches(report[0]):
		default:
			kept = append(kept, report...)
		}
	}
	if tests > 0 {
		kept = append(kept, fmt.Sprintf("[passed tests not shown: %d]", tests))
	}
	if packages > 0 {
		kept = append(kept, fmt.Sprintf("[passed packages not shown: %d]", packages))
	}
	return kept, true
}

// A goRun is one run of a test or subtest under -v.
type goRun struct {
	passed, printed bool
}

// reduceGoPackage reduces one package's lines and counts the passes that it dropped. A test that
// never ended, as after a timeout or os.Exit, is kept like one that failed.
func reduceGoPackage(lines []string) (kept []string, passes int) {
	owners := make([]*goRun, len(lines)) // the run that each line announces
	running := map[string]*goRun{}
	var current *goRun
	for i, line := range lines {
		if name, ok := goHeader(line); ok {
			if isGoRun(line) {
				running[name] = &goRun{}
			}
			current = running[name]
			owners[i] = current
		} else if name, result := goResult(line); running[name] != nil {
			owners[i], current = running[name], nil
			owners[i].passed = result == "PASS"
			delete(running, name)
		} else if current != nil {
			current.printed = true
		}
	}
	for i, line := range lines {
		switch run := owners[i]; {
		case run != nil && run.passed && !run.printed:
			if isGoRun(line) {
				passes++
			}
		case line == "PASS" && i >= len(lines)-3 && goPackageOK.matches(lines[len(lines)-1]):
		default:
			kept = append(kept, line)
		}
	}
	return kept, passes
}

func isGoRun(line string) bool { return strings.HasPrefix(line, "=== RUN   ") }

// goHeader parses a line that says which test the next lines come from.
func goHeader(line string) (name string, ok bool) {
	for _, prefix := range []string{"=== RUN   ", "=== PAUSE ", "=== CONT  ", "=== NAME  "} {
		if name, ok := strings.CutPrefix(line, prefix); ok {
			return name, name != ""
		}
	}
	return "", false
}

// goResult parses "--- PASS: TestName (0.00s)". A result is indented by at most its depth, which
// tells it from one quoted in a log.
func goResult(line string) (name, result string) {
	rest, ok := strings.CutPrefix(line[indent(line):], "--- ")
	result, rest, _ = strings.Cut(rest, ": ")
	name, _, _ = strings.Cut(rest, " (")
	if !ok || indent(line) > 4*strings.Count(name, "/") {
		return "", ""
	}
	return name, result
}
