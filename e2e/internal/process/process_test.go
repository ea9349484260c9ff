package process_test

import (
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/quintet-operators/quintet/e2e/internal/process"
)

// startShell runs a script that writes a byte to descriptor 3 once it is set up. The pipe ends when its last holder does.
func startShell(t *testing.T, script string) (*process.Process, io.Reader) {
	reader, writer, err := os.Pipe()
	require.NoError(t, err)
	cmd := exec.Command("sh", "-c", script)
	cmd.ExtraFiles = []*os.File{writer}
	p, err := process.Start(cmd, filepath.Join(t.TempDir(), "log"))
	require.NoError(t, err)
	t.Cleanup(p.Kill)
	require.NoError(t, writer.Close())
	require.NoError(t, reader.SetReadDeadline(time.Now().Add(time.Minute)))
	_, err = reader.Read(make([]byte, 1))
	require.NoError(t, err)
	return p, reader
}

func TestKillTakesChildrenAlong(t *testing.T) {
	p, pipe := startShell(t, "sleep 600 & printf . >&3; wait")
	p.Kill()
	_, err := io.ReadAll(pipe)
	require.NoError(t, err, "a child still holds the pipe")
}

func TestStopEndsAProcessThatIgnoresSIGTERM(t *testing.T) {
	p, _ := startShell(t, "trap '' TERM; echo one; echo two >&2; printf . >&3; sleep 600")
	assert.Equal(t, -1, p.Stop(time.Millisecond))
	assert.Equal(t, "two", p.Tail(1))
}
