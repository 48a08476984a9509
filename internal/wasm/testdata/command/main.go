// Command command is an ordinary Go program, for the tests of WASI. Its first argument says what it does.
package main

import (
	"fmt"
	"io"
	"os"
	"strconv"
	"time"
)

func main() {
	switch os.Args[1] {
	case "start":
		dir, _ := os.Getwd()
		fmt.Printf("%q %s %s\n", os.Args, os.Getenv("NAME"), dir)
		fmt.Fprintln(os.Stderr, "to stderr")
		os.Exit(7)
	case "cat":
		io.Copy(os.Stdout, os.Stdin)
	case "yes":
		for {
			fmt.Println("y")
		}
	case "sleep":
		duration, _ := time.ParseDuration(os.Args[2])
		start := time.Now()
		time.Sleep(duration)
		fmt.Println(time.Since(start) >= duration, start.Year() > 2020)
	case "files":
		files()
	case "spin":
		for {
		}
	case "allocate":
		for kept := [][]byte{}; ; {
			kept = append(kept, make([]byte, 1<<20))
		}
	case "recurse":
		recurse(0)
	}
}

//go:noinline
func recurse(n int) int { return recurse(n+1) + 1 }

func files() {
	show := func(values ...any) { fmt.Println(values...) }
	read := func(name string) {
		b, err := os.ReadFile(name)
		fmt.Printf("%q %v\n", b, err)
	}
	show(os.MkdirAll("a/b", 0o777), os.WriteFile("a/f", []byte("hello"), 0o666))
	f, _ := os.OpenFile("/tmp/a/f", os.O_RDWR, 0)
	buf := make([]byte, 3)
	show(f.WriteAt([]byte("EL"), 1))
	show(f.Read(buf))
	show(f.ReadAt(buf[:1], 4))
	show(f.Seek(-1, io.SeekEnd))
	show(string(buf), f.Truncate(4), f.Sync(), f.Close())
	f, _ = os.OpenFile("a/f", os.O_WRONLY|os.O_APPEND, 0)
	f.WriteString("!")
	read("a/f")

	show(os.Symlink("f", "a/link"), os.Link("a/f", "a/hard"), os.Rename("a/hard", "a/b/moved"))
	show(os.Readlink("a/link"))
	read("a/b/moved")
	show(os.Chtimes("a/link", time.Unix(1, 0), time.Unix(1e9, 5)))
	target, _ := os.Stat("a/link")
	link, _ := os.Lstat("a/link")
	show(target.Size(), target.ModTime().UnixNano(), link.Mode().Type())

	for i := range 500 {
		os.WriteFile("a/b/"+strconv.Itoa(i), nil, 0o666)
	}
	entries, err := os.ReadDir("a/b")
	show(len(entries), err)
	show(os.Remove("a"))
	_, err = os.OpenFile("a/f", os.O_CREATE|os.O_EXCL|os.O_WRONLY, 0o666)
	show(err)
	show(os.RemoveAll("a"))
	read("a/f")
	show(os.WriteFile("/usr/bin/new", nil, 0o666))
}
