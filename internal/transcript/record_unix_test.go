//go:build unix

package transcript_test

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/nacre-sh/nacre/internal/transcript"
)

// nobody is the user that records for root, whose permissions the sandbox's user lacks.
const nobody = 65534

func recordAnswers(t *testing.T, script *transcript.Transcript, file string) {
	syscall.Umask(0o022)
	for i := range script.Cases {
		c := &script.Cases[i]
		if c.Differs != "" {
			continue
		}
		var err error
		if c.Answer, err = askBash(t.Context(), inputs(script), c.Script); err != nil {
			t.Fatalf("%s: %v", c.Name, err)
		}
	}
	if err := os.WriteFile(file, []byte(script.String()), 0o644); err != nil {
		t.Fatal(err)
	}
}

func askBash(ctx context.Context, files []transcript.File, script string) (transcript.Answer, error) {
	dir, err := os.MkdirTemp("/tmp", "case")
	if err != nil {
		return transcript.Answer{}, err
	}
	defer removeTree(dir)
	if err := errors.Join(writeFiles(dir, files), os.Chmod(dir, 0o755)); err != nil {
		return transcript.Answer{}, err
	}

	ctx, cancel := context.WithTimeout(ctx, 20*time.Second)
	defer cancel()
	var stdout, stderr strings.Builder
	cmd := exec.CommandContext(ctx, "bash", "--norc", "-c", script)
	cmd.Dir, cmd.Stdout, cmd.Stderr, cmd.WaitDelay = dir+"/work", &stdout, &stderr, time.Second
	cmd.Env = []string{"HOME=/home/agent", "LANG=C.UTF-8", "PATH=/usr/bin:/bin", "SHELL=/bin/bash", "USER=agent"}
	for name, value := range caseEnv {
		cmd.Env = append(cmd.Env, name+"="+value)
	}
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
	if os.Geteuid() == 0 {
		cmd.SysProcAttr.Credential = &syscall.Credential{Uid: nobody, Gid: nobody}
		err := filepath.WalkDir(dir, func(name string, _ fs.DirEntry, err error) error {
			return errors.Join(err, os.Chown(name, nobody, nobody))
		})
		if err != nil {
			return transcript.Answer{}, err
		}
	}
	if err := cmd.Run(); cmd.ProcessState == nil || ctx.Err() != nil {
		return transcript.Answer{}, errors.Join(err, ctx.Err())
	}
	answer := transcript.Answer{
		Stdout: strings.ReplaceAll(stdout.String(), dir, caseDir),
		Stderr: strings.ReplaceAll(stderr.String(), dir, caseDir),
		Status: cmd.ProcessState.ExitCode(),
	}
	if status := cmd.ProcessState.Sys().(syscall.WaitStatus); status.Signaled() {
		answer.Status = 128 + int(status.Signal())
	}
	return answer, nil
}

// writeFiles lays files out in dir.
func writeFiles(dir string, files []transcript.File) error {
	for _, f := range files {
		parent, base := path.Split(f.Name)
		err := os.MkdirAll(filepath.Join(dir, parent), 0o755)
		if err == nil && base != "" {
			err = os.WriteFile(filepath.Join(dir, f.Name), []byte(f.Data), 0o644)
		}
		if err != nil {
			return fmt.Errorf("input %q: %w", f.Name, err)
		}
	}
	return nil
}

// removeTree removes dir as far as it can, whatever modes a case left in it.
func removeTree(dir string) {
	_ = filepath.WalkDir(dir, func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() {
			_ = os.Chmod(name, 0o700)
		}
		return nil
	})
	_ = os.RemoveAll(dir)
}
