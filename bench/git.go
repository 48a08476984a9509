package main

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

const gitFiles, gitCommits = 10_000, 1_000

// measureGit times git on a packed repository with a few changes in its work tree.
func measureGit(ctx context.Context, b *bench) error {
	g := group{name: "git", dir: "repository", turn: usualTurn}
	for _, args := range []string{"status", "log --oneline -20", "show HEAD", "diff"} {
		if name, _, _ := strings.Cut(args, " "); b.only == "" || b.only == name {
			g.workloads = append(g.workloads, workload{name, "git " + args})
		}
	}
	if len(g.workloads) == 0 {
		return nil
	}
	if err := prepareRepository(filepath.Join(b.tree, g.dir)); err != nil {
		return err
	}
	return g.measure(ctx, b)
}

func prepareRepository(dir string) error {
	if _, err := os.Stat(dir); err == nil {
		return nil
	}
	// The pause makes the files older than the index, so that neither git has to read them.
	cmd := exec.Command("bash", "-ec", `git init -qb main "$0"; cd "$0"; git fast-import --quiet; git gc -q; git reset -q --hard
		for f in d1/e1/*; do echo changed >>"$f"; done; touch untracked; sleep 1.1; git status`, dir)
	cmd.Stdin = generateHistory()
	if output, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("making the repository: %w: %s", err, output)
	}
	return nil
}

// generateHistory returns input for git fast-import: a commit that adds all files, and others that edit five each.
func generateHistory() io.Reader {
	var stream bytes.Buffer
	random := rand.New(rand.NewPCG(1, 1))
	write := func(file, commit int) {
		fmt.Fprintf(&stream, "M 644 inline d%d/e%d/file%d.c\ndata <<END\n", file%40, file/40%25, file)
		for line := range 100 {
			fmt.Fprintf(&stream, "int value_%d_%d = %d;\n", file, line, commit*(line%30/29))
		}
		stream.WriteString("END\n")
	}
	for commit := range gitCommits {
		fmt.Fprintf(&stream, "commit refs/heads/main\ncommitter A <a@example.com> %d +0000\ndata <<END\nChange %d\nEND\n", 1_700_000_000+commit, commit)
		for file := 0; commit == 0 && file < gitFiles; file++ {
			write(file, 0)
		}
		for range 5 {
			write(random.IntN(gitFiles), commit)
		}
	}
	return &stream
}
