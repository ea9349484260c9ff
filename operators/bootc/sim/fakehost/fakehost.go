// Package fakehost hands commands to a simulated host over HTTP. It is all of the program
// that an agent gets as --host-exec="fake-host URL" in place of nsenter.
package fakehost

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
)

// Command is the body of a request.
type Command struct {
	Argv  []string `json:"argv"`
	Stdin []byte   `json:"stdin"`
}

// Reply is the result of a command.
type Reply struct {
	Stdout   string `json:"stdout"`
	Stderr   string `json:"stderr"`
	ExitCode int    `json:"exitCode"`
}

// Main takes a host's URL and a command as arguments, and returns the exit code.
func Main(args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	reply, err := relay(args, stdin)
	if err != nil {
		reply = Reply{Stderr: fmt.Sprintf("fake-host: %v\n", err), ExitCode: 255}
	}
	_, _ = io.WriteString(stdout, reply.Stdout)
	_, _ = io.WriteString(stderr, reply.Stderr)
	return reply.ExitCode
}

func relay(args []string, stdin io.Reader) (reply Reply, err error) {
	if len(args) < 2 {
		return reply, errors.New("usage: fake-host URL COMMAND [ARGUMENT...]")
	}
	input, err := io.ReadAll(stdin)
	if err != nil {
		return reply, err
	}
	body, err := json.Marshal(Command{args[1:], input})
	if err != nil {
		return reply, err
	}
	req, err := http.NewRequestWithContext(context.Background(), http.MethodPost, args[0], bytes.NewReader(body))
	if err != nil {
		return reply, err
	}
	resp, err := http.DefaultClient.Do(req)
	if err != nil {
		return reply, err
	}
	defer func() { _ = resp.Body.Close() }()
	if resp.StatusCode != http.StatusOK {
		return reply, fmt.Errorf("the simulated host answered %s", resp.Status)
	}
	err = json.NewDecoder(resp.Body).Decode(&reply)
	return reply, err
}
