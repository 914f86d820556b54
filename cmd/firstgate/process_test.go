//go:build unix

package main

import (
	"errors"
	"os"
	"os/exec"
	"os/signal"
	"strings"
	"syscall"
	"testing"
)

// killedBy waits for a command, and checks that a signal ended it without a word.
func killedBy(t *testing.T, cmd *exec.Cmd, stderr *strings.Builder, want syscall.Signal) {
	t.Helper()
	var exit *exec.ExitError
	if err := cmd.Wait(); !errors.As(err, &exit) || exit.Sys().(syscall.WaitStatus).Signal() != want || stderr.Len() > 0 {
		t.Errorf("got %v, and on standard error %q", err, stderr)
	}
}

func TestAnInterruptEndsARead(t *testing.T) {
	var stderr strings.Builder
	cmd := exec.CommandContext(t.Context(), "firstgate", "-")
	cmd.Stderr = &stderr
	stdin, err := cmd.StdinPipe()
	if err = errors.Join(err, cmd.Start()); err != nil {
		t.Fatal(err)
	}
	// This is more than a pipe holds, so the read is under way, and then waits for more.
	if _, err := stdin.Write([]byte(strings.Repeat("a line of a log\n", 100_000))); err != nil {
		t.Fatal(err)
	}
	// A shell starts a background job with interrupts ignored, and its children inherit that.
	stop := syscall.SIGINT
	if signal.Ignored(os.Interrupt) {
		stop = syscall.SIGTERM
	}
	if err := cmd.Process.Signal(stop); err != nil {
		t.Fatal(err)
	}
	killedBy(t, cmd, &stderr, stop)
}

func TestAClosedPipeEndsTheOutput(t *testing.T) {
	reader, writer, err := os.Pipe()
	if err = errors.Join(err, reader.Close()); err != nil {
		t.Fatal(err)
	}
	var stderr strings.Builder
	cmd := exec.CommandContext(t.Context(), "firstgate", "../../testdata/corpus/hypershift/healthy.txtar", "-o", "json")
	cmd.Stdout, cmd.Stderr = writer, &stderr
	if err := errors.Join(cmd.Start(), writer.Close()); err != nil {
		t.Fatal(err)
	}
	killedBy(t, cmd, &stderr, syscall.SIGPIPE)
}
