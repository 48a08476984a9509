// Command workout leans on all that the post-link step rewrites, and prints what it finds, which
// must not depend on how it was built. Its argument, if any, is how many times to repeat each part,
// and makes it print their times.
package main

import (
	"bytes"
	"compress/flate"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"iter"
	"maps"
	"math"
	"math/rand/v2"
	"os"
	"reflect"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"time"

	"mvdan.cc/sh/v3/syntax"
)

func main() {
	for _, part := range []struct {
		name string
		run  func(io.Writer)
	}{
		{"bytes", bytesAtEverySize}, {"copies", copies}, {"panics", panics}, {"resume", resume},
		{"goto", irreducible}, {"numbers", numbers}, {"table", tableWalk}, {"lines", lines}, {"sort", sorting},
		{"regexp", matching}, {"json", encoding}, {"flate", compression}, {"parse", parsing},
	} {
		sum := sha256.New()
		part.run(sum)
		fmt.Printf("%-8s %x", part.name, sum.Sum(nil)[:8])
		if len(os.Args) > 1 {
			best := time.Hour
			for n, _ := strconv.Atoi(os.Args[1]); n > 0; n-- {
				start := time.Now()
				part.run(io.Discard)
				best = min(best, time.Since(start))
			}
			fmt.Printf(" %d us", best.Microseconds())
		}
		fmt.Println()
	}
}

var text = func() []byte {
	r := rand.New(rand.NewPCG(1, 2))
	var b []byte
	for len(b) < 200_000 {
		for range 1 + r.IntN(8) {
			b = append(b, "etaoinshrdlu"[r.IntN(12)])
		}
		b = append(b, "      ,\n"[r.IntN(8)])
	}
	return b
}()

func bytesAtEverySize(w io.Writer) {
	var out []byte
	for n := range 70 {
		for at := range n + 20 {
			a := bytes.Clone(text[:100])
			b := bytes.Clone(a)
			b[at] = 0xfe
			out = append(out, byte(bytes.Compare(a[:n], b[:n])), byte(bytes.Compare(b[:n], a[:n+1])), byte(bytes.IndexByte(b[:n], 0xfe)))
			out = strconv.AppendBool(out, string(a[:n]) == string(b[:n]))
		}
		for shift := range 40 {
			a := bytes.Clone(text[:130])
			copy(a[shift:shift+n], a[20:])
			out = append(out, a...)
			clear(a[shift : shift+n])
			out = append(out, a...)
		}
	}
	for _, n := range []int{100, 1000, 16 << 10, 16<<10 + 1, 50_000} {
		a := bytes.Clone(text[:n+2])
		clear(a[1 : n+1])
		out = append(out, a...)
	}
	w.Write(out)
	long := make([]byte, 2<<20)
	for _, n := range []int{256 << 10, 256<<10 + 1, 512 << 10, 1<<20 - 3} { // these go in pieces
		for _, shift := range []int{1, 300 << 10, 1 << 20} {
			for i := range long {
				long[i] = byte(i ^ i>>8 ^ i>>16)
			}
			copy(long[shift:shift+n], long)
			w.Write(long)
			copy(long[:n], long[shift:])
			w.Write(long)
			clear(long[shift : shift+n])
			w.Write(long)
		}
	}
}

//go:noinline
func copyAndClear[T any](w io.Writer) {
	var values [3]T
	fill := reflect.ValueOf(&values[0]).Elem()
	reflect.Copy(fill, reflect.ValueOf(text))
	p := &values
	p[1], p[2] = p[0], p[0]
	p[1] = *new(T)
	fmt.Fprint(w, values)
}

func copies(w io.Writer) {
	for _, f := range []func(io.Writer){
		copyAndClear[[9]byte], copyAndClear[[17]byte], copyAndClear[[33]byte], copyAndClear[[64]byte], copyAndClear[[65]byte],
		copyAndClear[[255]byte], copyAndClear[[257]byte], copyAndClear[[511]byte], copyAndClear[[513]byte],
	} {
		f(w)
	}
}

func attempt(w io.Writer, f func()) (result int) {
	for range 2 { // a defer in a loop is not open-coded
		defer func() { result++ }()
	}
	defer func() {
		fmt.Fprintln(w, recover())
		callers := make([]uintptr, 16)
		for frames := runtime.CallersFrames(callers[:runtime.Callers(0, callers)]); ; {
			frame, more := frames.Next()
			if strings.HasPrefix(frame.Function, "main.") {
				fmt.Fprintln(w, frame.Line)
			}
			if !more {
				break
			}
		}
	}()
	f()
	return 10
}

func panics(w io.Writer) {
	var p, q *struct{ a, b int }
	var value any = "text"
	zero, list := len(os.Args[:0]), []int{1}
	for _, f := range []func(){
		func() {},
		func() { q.b = 1 },
		func() {
			q = &struct{ a, b int }{}
			q.a = p.b
		},
		func() { list[zero+3] = 1 },
		func() { list = list[zero+2:] },
		func() { zero = 1 / zero },
		func() { zero = 1 << (zero - 1) },
		func() { zero = value.(int) },
		func() { panic(errors.New("mine")) },
		func() {
			defer func() { fmt.Fprintln(w, recover()) }()
			defer panic("second")
			panic("first")
		},
	} {
		fmt.Fprintln(w, attempt(w, f))
	}
}

//go:noinline
func descend(depth int) (sum int) {
	var pad [20]int
	for i := range 2 {
		for j := range 2 {
			if i+j == 1 && depth > 0 && (i == 0 || depth < 5) {
				pad[depth%20] += descend(depth - 1)
			}
			sum += i*3 + j + pad[depth%20]%7
		}
	}
	return sum
}

// resume has functions left and re-entered within nested loops, in every way that there is.
func resume(w io.Writer) {
	done := make(chan int)
	go func() {
		defer close(done)
		defer func() { done <- descend(3000) }()
		next, stop := iter.Pull(slices.Values(text[:500]))
		defer stop()
		for i := range 10 {
			for j := range 10 {
				for c, ok := next(); ok && c != ' '; c, ok = next() {
					done <- i*int(c) + j
				}
				runtime.Gosched()
			}
			runtime.GC()
		}
		runtime.Goexit()
	}()
	for n := range done {
		fmt.Fprintln(w, n)
	}
}

func irreducible(w io.Writer) {
	for n := range 200 {
		steps := 0
		if n%3 == 1 {
			goto second
		} else if n%3 == 2 {
			goto third
		}
	first:
		steps += n
		if n%5 == 0 {
			runtime.Gosched()
			n--
			goto third
		}
	second:
		steps ^= n << 1
		if n--; n%7 == 0 && n > 0 {
			goto first
		}
	third:
		steps *= 3
		if n -= 2; n > 50 {
			goto second
		} else if n > 0 {
			goto first
		}
		fmt.Fprintln(w, steps)
	}
}

func numbers(w io.Writer) {
	edges := []int64{0, 1, -1, 127, 128, 255, 32767, 32768, 1 << 31, 1<<32 - 1, math.MinInt64, math.MaxInt64}
	for _, x := range edges {
		for _, y := range edges {
			f := float64(x) / float64(y)
			fmt.Fprintln(w, x < y, uint64(x) >= uint64(y), int8(x) < int8(y), int16(x&0xffff) > 3, int32(uint16(x)) <= int32(y),
				int8(text[y&7]<<1), int64(int8(x&255)), x/(y|1), uint32(x)>>(y&63), f, !(f < 1), f != f)
		}
	}
}

func tableWalk(w io.Writer) {
	table := make([]uint16, 64<<8)
	for i := range table {
		table[i] = uint16(i*31%64) << 8
	}
	var state uint16
	hits := 0
	for range 10 {
		for _, c := range text {
			if state = table[int(state)+int(c)]; state == 0 {
				hits++
			}
		}
	}
	fmt.Fprintln(w, state, hits)
}

func lines(w io.Writer) {
	counts := map[string]int{}
	for line := range bytes.Lines(text) {
		for _, word := range strings.Fields(string(line)) {
			counts[word]++
		}
	}
	fmt.Fprintln(w, len(counts), slices.Max(slices.Collect(maps.Values(counts))))
}

func sorting(w io.Writer) {
	words := strings.Fields(string(text))
	slices.Sort(words)
	io.WriteString(w, strings.Join(words, ""))
}

func matching(w io.Writer) {
	w.Write(regexp.MustCompile(`(?m)(e[a-t]+u) (\w+)$`).ReplaceAll(text[:50_000], []byte("$2 $1")))
}

func encoding(w io.Writer) {
	var records []map[string]any
	for i, line := range strings.Split(string(text[:30_000]), "\n") {
		records = append(records, map[string]any{"n": float64(i) / 3, "words": strings.Fields(line)})
	}
	encoded, _ := json.Marshal(records)
	var decoded any
	fmt.Fprintln(w, json.Unmarshal(encoded, &decoded), decoded)
}

func compression(w io.Writer) {
	var packed bytes.Buffer
	z, _ := flate.NewWriter(io.MultiWriter(w, &packed), 6)
	z.Write(text)
	z.Close()
	io.Copy(w, flate.NewReader(&packed))
}

func parsing(w io.Writer) {
	script := strings.Repeat(`for f in *.go; do if [[ -n ${f%.go} ]]; then grep -n "$((1+2))" "$f" | head -3 >>out; fi; done`+"\n", 300)
	file, _ := syntax.NewParser().Parse(strings.NewReader(script), "")
	syntax.NewPrinter().Print(w, file)
}
