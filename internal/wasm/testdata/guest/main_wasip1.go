// Command guest is a module for the runtime's tests. Its first argument says what it does.
package main

import (
	"bytes"
	"fmt"
	"strconv"
	"strings"
	"sync"
	"unsafe"

	"github.com/nacre-sh/nacre/internal/abi"
	"github.com/nacre-sh/nacre/internal/guest/bulk"
	"github.com/nacre-sh/nacre/internal/guest/sys"
	"github.com/nacre-sh/nacre/internal/wasm/testdata/exercise"
)

var (
	runs int
	kept [][]byte
)

func init() { sys.Serve(serve, "one", "two") }

func main() {}

func serve(k abi.Kernel, start *abi.Start) int {
	runs++
	say := func(values ...any) { _, _ = k.Write(abi.Stdout, fmt.Appendln(nil, values...)) }
	n, _ := strconv.Atoi(start.Args[len(start.Args)-1])
	switch start.Args[0] {
	case "exit":
		return n
	case "runs":
		say(runs)
	case "start":
		say(fmt.Sprintf("%+v", *start))
	case "calls":
		say(exercise.Kernel(k))
	case "keep":
		kept = append(kept, bytes.Repeat([]byte(start.Args[1]), n))
	case "bulk":
		b := []byte(strings.Repeat("abc\n", n) + "needle")
		say(bulk.Count(b, '\n'), bulk.Index(b, []byte("needle")), bulk.Index(b, []byte("absent")))
	case "spin":
		say("spinning")
		for {
		}
	case "allocate":
		for {
			kept = append(kept, make([]byte, n))
		}
	case "recurse":
		say(recurse(n))
	case "panic":
		panic("on purpose")
	case "deadlock":
		var wg sync.WaitGroup
		wg.Add(1)
		wg.Wait()
	case "wild":
		return int(*(*byte)(unsafe.Add(unsafe.Pointer(&runs), 1<<30)))
	}
	return 0
}

//go:noinline
func recurse(depth int) int {
	if depth == 0 {
		return 0
	}
	return recurse(depth-1) + 1
}
