package sim

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
)

type call struct {
	Argv  []string `json:"argv"`
	Stdin []byte   `json:"stdin"`
}

// Call runs a command on the simulated host that url names.
func Call(ctx context.Context, client *http.Client, url string, argv []string, stdin []byte) (Reply, error) {
	req, err := http.NewRequestWithContext(ctx, http.MethodPost, url, bytes.NewReader(encode(call{argv, stdin})))
	if err != nil {
		return Reply{}, err
	}
	resp, err := client.Do(req)
	if err != nil {
		return Reply{}, err
	}
	defer func() { _ = resp.Body.Close() }()
	if resp.StatusCode != http.StatusOK {
		return Reply{}, fmt.Errorf("the simulated host answered %s", resp.Status)
	}
	var reply Reply
	err = json.NewDecoder(resp.Body).Decode(&reply)
	return reply, err
}

// Program is the fake host program, which an agent gets as --host-exec="PROGRAM URL" in place of nsenter.
// Its arguments are that URL and a command. It returns the exit code.
func Program(args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	reply := relay(args, stdin)
	_, _ = io.WriteString(stdout, reply.Stdout)
	_, _ = io.WriteString(stderr, reply.Stderr)
	return reply.ExitCode
}

func relay(args []string, stdin io.Reader) Reply {
	if len(args) < 2 {
		return failure(2, "usage: fake-host URL COMMAND [ARGUMENT...]")
	}
	input, err := io.ReadAll(stdin)
	if err != nil {
		return failure(255, "fake-host: %v", err)
	}
	reply, err := Call(context.Background(), http.DefaultClient, args[0], args[1:], input)
	if err != nil {
		return failure(255, "fake-host: %v", err)
	}
	return reply
}
