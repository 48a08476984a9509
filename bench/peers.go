package main

import (
	_ "embed"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

var (
	//go:embed peers/package.json
	npmPackages []byte
	//go:embed peers/worker.mjs
	npmWorker []byte
)

var peerNames = []string{"just-bash", "bashkit", "gbash"}

// peer is another shell that runs inside its caller's process.
type peer struct {
	name        string
	worker      []string // the command that starts its worker, given a root and a directory
	commandLine []string // the command that takes -c, if that is compared
}

// installPeers puts the named peers in the user's cache directory. One that cannot be had is left out, with a warning.
func installPeers(names []string) (peers []peer, err error) {
	for _, name := range names {
		if !slices.Contains(peerNames, name) {
			return nil, fmt.Errorf("no peer is named %q: see -help", name)
		}
	}
	for _, name := range names {
		if p, err := installPeer(name); err != nil {
			fmt.Fprintf(os.Stderr, "bench: %s is left out: %v\n", name, err)
		} else {
			peers = append(peers, p)
		}
	}
	return peers, nil
}

func installPeer(name string) (peer, error) {
	cache, err := os.UserCacheDir()
	if err != nil {
		return peer{}, err
	}
	dir := filepath.Join(cache, "nacre-bench")
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return peer{}, err
	}
	if name == "gbash" {
		program := filepath.Join(dir, name)
		return peer{name: name, worker: []string{program}}, build("bench/peers/gbash", program)
	}
	script := filepath.Join(dir, "worker.mjs")
	p := peer{name: name, worker: []string{"node", script, name}}
	if name == "just-bash" {
		p.commandLine = []string{"node", filepath.Join(dir, "node_modules/just-bash/dist/bin/just-bash.js")}
	}
	err = errors.Join(os.WriteFile(script, npmWorker, 0o600), os.WriteFile(filepath.Join(dir, "package.json"), npmPackages, 0o600))
	if err == nil {
		_, err = output(dir, "npm", "install", "--ignore-scripts", "--no-audit", "--no-fund", "--prefer-offline")
	}
	return p, err
}

// build compiles the program in a directory of the repository.
func build(dir, program string) error {
	root, err := repositoryRoot()
	if err == nil {
		_, err = output(filepath.Join(root, dir), "go", "build", "-o", program)
	}
	return err
}

func repositoryRoot() (string, error) {
	root, err := output("", "go", "list", "-m", "-f", "{{.Dir}}", "github.com/nacre-sh/nacre")
	if err != nil {
		return "", fmt.Errorf("run this in nacre's repository: %w", err)
	}
	return root, nil
}

// output runs a tool that the benchmark needs, and returns what it printed.
func output(dir string, args ...string) (string, error) {
	var stderr strings.Builder
	cmd := exec.Command(args[0], args[1:]...)
	cmd.Dir, cmd.Stderr = dir, &stderr
	stdout, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("%s: %w: %s", strings.Join(args, " "), err, strings.TrimSpace(stderr.String()))
	}
	return strings.TrimSpace(string(stdout)), nil
}
