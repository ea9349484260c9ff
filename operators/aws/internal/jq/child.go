package jq

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"time"
)

// One step of jq can take gigabytes or years ("x" * 2e9, or tojson of a list that holds one list twice, 60 deep),
// and nothing in a Go process can stop it. So an expression that computes runs in a copy of this program.

const (
	childVariable = "QUINTET_JQ_CHILD"
	// childDeadline is for a child that cannot even report its own timeout.
	childDeadline  = 30 * time.Second
	maxMemoryBytes = 128 << 20
	maxErrorBytes  = 512
)

// ErrNotRun means that the expression is not at fault.
var ErrNotRun = errors.New("could not be evaluated")

// oneChild keeps the memory limit from counting once for each worker.
var oneChild = make(chan struct{}, 1)

type question struct {
	Expression string
	Object     json.RawMessage
}

type answer struct {
	Value   []byte // which need not be UTF-8
	Found   bool
	Problem string
}

// Here and not in main, so that every program that links this package, tests too, can be its own child.
func init() {
	if os.Getenv(childVariable) == "" {
		return
	}
	restoreTimers()
	err := limitMemory()
	if err == nil {
		err = serve(os.Stdin, os.Stdout)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	os.Exit(0)
}

func serve(in io.Reader, out io.Writer) error {
	var q question
	if err := json.NewDecoder(in).Decode(&q); err != nil {
		return err
	}
	path, err := ParsePath(q.Expression)
	if err != nil {
		return err
	}
	answers := make(chan answer, 1)
	go func() {
		value, found, err := path.evaluate(context.Background(), q.Object)
		if err != nil {
			answers <- answer{Problem: fmt.Sprintf("%.*s", maxErrorBytes, err)}
			return
		}
		answers <- answer{Value: []byte(value), Found: found}
	}()
	select {
	case a := <-answers:
		return json.NewEncoder(out).Encode(a)
	case <-time.After(pathTimeout):
		return json.NewEncoder(out).Encode(answer{Problem: errTooSlow.Error()})
	}
}

func (p Path) evaluateInChild(ctx context.Context, obj []byte) (value string, found bool, err error) {
	select {
	case oneChild <- struct{}{}:
		defer func() { <-oneChild }()
	case <-ctx.Done():
		return "", false, fmt.Errorf("%w: %w", ErrNotRun, ctx.Err())
	}
	output, err := runChild(ctx, question{p.expression, obj})
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && ranOutOfMemory(string(exit.Stderr)) {
		return "", false, fmt.Errorf("needs more than the limit of %d MiB of memory", maxMemoryBytes>>20)
	}
	var a answer
	if err == nil {
		err = json.Unmarshal(output, &a)
	}
	switch {
	case err != nil:
		return "", false, fmt.Errorf("%w: %w", ErrNotRun, err)
	case a.Problem != "":
		return "", false, errors.New(a.Problem)
	}
	return string(a.Value), a.Found, nil
}

func runChild(ctx context.Context, q question) ([]byte, error) {
	encoded, err := json.Marshal(q)
	if err != nil {
		return nil, err
	}
	program, err := ownProgram()
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, childDeadline)
	defer cancel()
	cmd := exec.CommandContext(ctx, program)
	// It inherits no credentials. With a second thread it can answer while the first is stuck.
	cmd.Env = []string{childVariable + "=1", "GOMAXPROCS=2", "GOTRACEBACK=none", "GOMEMLIMIT=48MiB"}
	cmd.Stdin = bytes.NewReader(encoded)
	return cmd.Output()
}

// ranOutOfMemory reads the Go runtime's last words.
func ranOutOfMemory(stderr string) bool {
	return strings.Contains(stderr, "out of memory") || strings.Contains(stderr, "cannot allocate memory")
}
