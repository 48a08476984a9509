// Gbash serves that peer to the benchmark: see ../../worker.go. It is a module apart, so that nacre does not depend on it.
//
//	gbash ROOT DIR
package main

import (
	"context"
	"encoding/json"
	"log"
	"os"
	"time"

	"github.com/ewhauser/gbash"
	"github.com/ewhauser/gbash/contrib/awk"
	"github.com/ewhauser/gbash/policy"
)

type reply struct {
	Stdout string
	Status int
	Took   time.Duration
}

func main() {
	if err := serve(context.Background(), os.Args[1], os.Args[2]); err != nil {
		log.Fatal(err)
	}
}

func serve(ctx context.Context, root, dir string) error {
	const most = 1 << 30
	registry := gbash.DefaultRegistry()
	if err := awk.Register(registry); err != nil {
		return err
	}
	runtime, err := gbash.New(
		gbash.WithRegistry(registry),
		gbash.WithFileSystem(gbash.HostDirectoryFileSystem(root, gbash.HostDirectoryOptions{MountPoint: root})),
		gbash.WithWorkingDir(dir),
		gbash.WithLimitOverrides(policy.Limits{
			MaxCommandCount: most, MaxGlobOperations: most, MaxLoopIterations: most, MaxStdoutBytes: most, MaxFileBytes: most,
		}),
	)
	if err != nil {
		return err
	}
	session, err := runtime.NewSession(ctx)
	if err != nil {
		return err
	}
	env := map[string]string{"LC_ALL": "C.UTF-8", "TZ": "UTC"}
	in, out := json.NewDecoder(os.Stdin), json.NewEncoder(os.Stdout)
	var last reply
	for script := ""; out.Encode(last) == nil && in.Decode(&script) == nil; {
		start := time.Now()
		result, err := session.Exec(ctx, &gbash.ExecutionRequest{Script: script, Env: env})
		if last = (reply{Status: -1, Took: time.Since(start)}); err == nil {
			last.Stdout, last.Status = result.Stdout, result.ExitCode
		}
	}
	return nil
}
