// Testreport prints what go test does without -v, and then each test that was skipped, with its reason.
//
//	go test -json ./... | go run ./internal/cmd/testreport
//
// Its exit code says nothing of the tests: go test's does.
package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"log"
	"maps"
	"os"
	"slices"
	"strings"
)

// event is a line from "go test -json"; see "go doc cmd/test2json".
type event struct{ Action, Package, Test, Output string }

func main() {
	if err := report(os.Stdin, os.Stdout); err != nil {
		log.Fatal(err)
	}
}

func report(in io.Reader, out io.Writer) error {
	r := reporter{out: out, pending: map[string]map[string][]byte{}}
	for decoder := json.NewDecoder(in); ; {
		var e event
		switch err := decoder.Decode(&e); err {
		case nil:
			r.take(e)
		case io.EOF:
			_, err = fmt.Fprintf(out, "%d skipped\n%s", len(r.skipped), strings.Join(r.skipped, ""))
			return err
		default:
			return err
		}
	}
}

type reporter struct {
	out io.Writer
	// pending has the output so far, by package and test. The package's own is under "".
	pending map[string]map[string][]byte
	skipped []string
}

func (r *reporter) take(e event) {
	if r.pending[e.Package] == nil {
		r.pending[e.Package] = map[string][]byte{}
	}
	tests := r.pending[e.Package]
	switch e.Action {
	case "build-output":
		fmt.Fprint(r.out, e.Output)
	case "output":
		if !strings.HasPrefix(e.Output, "=== ") && e.Output != "PASS\n" {
			tests[e.Test] = append(tests[e.Test], e.Output...)
		}
	case "pass", "skip", "fail":
		r.end(e, tests)
		delete(tests, e.Test)
	}
}

func (r *reporter) end(e event, tests map[string][]byte) {
	switch {
	case e.Action == "fail" && e.Test == "":
		// A test that crashes or hangs has no end of its own.
		for _, name := range slices.Backward(slices.Sorted(maps.Keys(tests))) {
			fmt.Fprintf(r.out, "%s", tests[name])
		}
	case e.Action == "fail", e.Action == "pass" && e.Test == "":
		fmt.Fprintf(r.out, "%s", tests[e.Test])
	case e.Action == "skip" && e.Test != "":
		reason, _, _ := bytes.Cut(tests[e.Test], []byte("--- SKIP"))
		r.skipped = append(r.skipped, fmt.Sprintf("SKIP\t%s %s: %s\n", e.Package, e.Test, bytes.TrimSpace(reason)))
	}
}
