// Package exercise makes every kernel call, so that a test can compare a guest with native code.
package exercise

import (
	"fmt"
	"slices"
	"strings"

	"github.com/nacre-sh/nacre/internal/abi"
)

// Kernel makes each call once, and returns all the results as text.
func Kernel(k abi.Kernel) string {
	var log strings.Builder
	note := func(results ...any) { fmt.Fprintf(&log, "%+v\n", results) }
	buf := make([]byte, 5)
	cmd := &abi.Command{
		Args: []string{"a", "", "\xff"}, Env: []string{"X=" + strings.Repeat("y", 9000)}, Name: "n", SearchPath: "s", Dir: "d",
		Files: []abi.Redirect{{To: 1, From: abi.NoFD}}, NewGroup: true, Payload: []byte("payload"),
	}
	note(k.Open("path", abi.OpenReplace, 0o640))
	note(k.Close(-1))
	note(k.Read(3, buf))
	note(k.ReadAt(3, buf[2:], 1<<40))
	note(k.Write(7, buf))
	note(k.SeekTo(3, -1<<40, 2))
	note(k.Truncate(3, 1<<40))
	note(k.Fstat(3))
	note(k.Copy(-1, -2, -1))
	note(k.Poll(3, 1<<40))
	note(k.Pipe())
	note(k.Buffer())
	note(k.Dup(3))
	note(k.Dup2(3, 4))
	note(k.Stat("stat"))
	note(k.Lstat("lstat"))
	for _, stat := range []bool{false, true} {
		entries, err := k.ReadDir("dir", stat)
		for _, e := range entries {
			if note(e.Name, e.Type); e.Stat != nil {
				note(*e.Stat)
			}
		}
		note(err)
	}
	note(k.Readlink("link"))
	note(k.Realpath("real"))
	note(k.Access("access", abi.AccessRead))
	note(k.StatFS("fs"))
	lists, err := k.ReadDirs([]string{"a", "b", "c"})
	for _, entry := range slices.Concat(lists...) {
		note(entry.Name, *entry.Stat)
	}
	note(len(lists), err)
	note(k.Sift([]string{"a", "b"}, []byte("needles")))
	note(k.Mkdir("mkdir", 0o750))
	note(k.Unlink("unlink"))
	note(k.Rmdir("rmdir"))
	note(k.Rename("from", "to"))
	note(k.Link("from", "to"))
	note(k.Symlink("target", "path"))
	note(k.Chmod("chmod", 0o4755))
	note(k.Chtimes("times", abi.KeepTime, 1<<60, true))
	note(k.Chtimes("times", -1, 2, false))
	note(k.Chdir("chdir"))
	note(k.Getwd())
	note(k.Umask(0o22))
	note(k.LookPath("name", "a:b"))
	note(k.Spawn(cmd))
	note(k.Exec(&abi.Command{Fork: true}))
	note(k.Wait(abi.AnyChild, abi.WaitNoHang))
	note(k.Kill(-5, abi.SIGTERM))
	note(k.HandleSignal(abi.SIGINT, abi.SignalCatch))
	note(k.TakeSignals())
	note(k.ListProcesses())
	note(k.Sleep(1 << 40))
	k.Random(buf)
	note(buf)
	k.ReportUnsupported("message")
	note(k.SaveState([]byte("state")))
	return log.String()
}
