package main

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"log"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"
)

// The server that nacred is compared with is this program, started again with its token in this
// variable and its socket as descriptor 3.
const bashTokenVariable = "NACRE_BENCH_BASH_TOKEN"

func (b *bench) startBash() (*server, client, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, client{}, err
	}
	listener, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	if err != nil {
		return nil, client{}, err
	}
	defer listener.Close()
	socket, err := listener.File()
	if err != nil {
		return nil, client{}, err
	}
	defer socket.Close()
	c, cmd := client{"http://" + listener.Addr().String(), rand.Text()}, exec.Command(self)
	cmd.Dir, cmd.Env, cmd.ExtraFiles, cmd.Stderr = b.dir, append(os.Environ(), bashTokenVariable+"="+c.token), []*os.File{socket}, os.Stderr
	if err := cmd.Start(); err != nil {
		return nil, client{}, err
	}
	stop := func() { _, _ = cmd.Process.Kill(), cmd.Wait() } // they report only the kill
	return &server{name: "bash -c", pid: cmd.Process.Pid, stop: stop}, c, nil
}

// serveBashIfAsked does not return in a process that startBash started.
func serveBashIfAsked() {
	if token := os.Getenv(bashTokenVariable); token != "" {
		log.Fatal(serveBash(os.NewFile(3, "socket"), token))
	}
}

// serveBash answers nacred's route for a run by starting bash -c, with no sandbox, limit, log or saved
// state. A shell's id is the directory to run in, below the current one.
func serveBash(socket *os.File, token string) error {
	mux := http.NewServeMux()
	mux.HandleFunc("POST /v1/shells/{id}/run", func(w http.ResponseWriter, r *http.Request) {
		var request runRequest
		if r.Header.Get("Authorization") != "Bearer "+token || json.NewDecoder(r.Body).Decode(&request) != nil {
			http.Error(w, "bad request", http.StatusBadRequest)
			return
		}
		result, err := runBash(r.Context(), r.PathValue("id"), request)
		if err != nil {
			http.Error(w, err.Error(), http.StatusInternalServerError)
			return
		}
		_, _ = w.Write(encode(result)) // the client sees a failure
	})
	listener, err := net.FileListener(socket)
	if err != nil {
		return err
	}
	socket.Close() // or bash would inherit it
	return (&http.Server{Handler: mux, ReadHeaderTimeout: time.Minute}).Serve(listener)
}

func runBash(ctx context.Context, dir string, request runRequest) (runResult, error) {
	var stdout, stderr strings.Builder
	cmd := exec.CommandContext(ctx, "bash", append([]string{"-c", request.Script, "bash"}, request.Args...)...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = dir, &stdout, &stderr
	cmd.Env = []string{"PATH=" + os.Getenv("PATH"), "LANG=C.UTF-8"}
	if err := cmd.Run(); cmd.ProcessState == nil {
		return runResult{}, err
	}
	return runResult{stdout.String(), stderr.String(), cmd.ProcessState.ExitCode()}, nil
}

// readCalls returns the calls of the main benchmark, with what bash prints for each in dir.
func readCalls(ctx context.Context, root, dir string) (trials []trial, err error) {
	var groups map[string][]struct{ Script string }
	text, err := os.ReadFile(filepath.Join(root, "bench", "workloads.json"))
	if err == nil {
		err = json.Unmarshal(text, &groups)
	}
	if err != nil {
		return nil, err
	}
	for _, w := range groups["calls"] {
		request := runRequest{Script: w.Script}
		result, err := runBash(ctx, dir, request)
		if err != nil {
			return nil, err
		}
		if result.ExitCode != 0 {
			return nil, fmt.Errorf("bash fails on %s: %s", w.Script, result.Stderr)
		}
		trials = append(trials, newTrial(request, result.Stdout))
	}
	return trials, nil
}
