package fleet_test

import (
	"archive/zip"
	"bytes"
	"flag"
	"os"
	"testing"
	"time"

	"github.com/nacre-sh/nacre/internal/server/fleet"
	"github.com/nacre-sh/nacre/internal/server/store"
)

// sample is a copy of a stopped node's data directory, so opening it is also restoring a backup.
const sample = "testdata/data-v1.zip"

var writeSample = flag.Bool("write-sample", false, "write "+sample+" afresh, which is only right until its format is released")

func TestTheFirstFormatStillOpens(t *testing.T) {
	t.Parallel()
	if *writeSample {
		makeSample(t)
	}
	archive, err := zip.OpenReader(sample)
	check(t, err)
	defer archive.Close()
	config := fleet.Config{Store: store.Config{Dir: t.TempDir()}, Expire: 100 * 365 * 24 * time.Hour}
	check(t, os.CopyFS(config.Store.Dir, archive))

	n := start(t, config)
	shells, _, err := n.List(t.Context(), acme, "", 10)
	check(t, err)
	equal(t, "shells", len(shells), 2)
	for _, shell := range shells {
		n.run(shell.ID, `hi; pwd; cat ../link /tmp/soft ~/h; stat -c '%a %h %Y' g; wc -c < big; ls; echo new > f`,
			"hi 2\n/workspace/d\none\ntwo\none\ntwo\nhome\n600 2 1000000000\n600000\nbig\ng\n")
	}
}

func makeSample(t *testing.T) {
	dir := t.TempDir()
	n := start(t, fleet.Config{Store: store.Config{Dir: dir}})
	id := n.create()
	n.run(id, `mkdir d; cd d; echo one > f; ln f ../link; : > gone; x=1; hi() { echo "hi $x"; }; echo home > ~/h`, "")
	n.run(id, `yes | head -c 600000 > big`, "")
	hold := n.acquire(id)
	check(t, hold.CommitAnswer(t.Context(), fleet.Attempt{Key: "key", Request: []byte("request")}, []byte("answer")))
	hold.Release()
	n.run(id, `echo two >> f; mv f g; chmod 600 g; touch -d @1000000000 g; ln -s $PWD/g /tmp/soft; rm gone; x=2`, "")
	check(t, errOf(n.Fork(t.Context(), acme, id)), n.Delete(t.Context(), acme, n.create()))
	n.close(t.Context())

	var archive bytes.Buffer
	w := zip.NewWriter(&archive)
	check(t, w.AddFS(os.DirFS(dir)), w.Close(), os.WriteFile(sample, archive.Bytes(), 0o644))
}
