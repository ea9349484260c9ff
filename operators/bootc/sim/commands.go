package sim

import (
	"fmt"
	"slices"
	"strings"

	"github.com/quintet-operators/quintet/operators/bootc/sim/fakehost"
)

const (
	authFile    = "/run/ostree/auth.json"
	updateTimer = "bootc-fetch-apply-updates.timer"
)

// Reply is the result of a command.
type Reply = fakehost.Reply

func failure(code int, format string, args ...any) Reply {
	return Reply{ExitCode: code, Stderr: fmt.Sprintf(format, args...) + "\n"}
}

// execute is called with s.mu held.
func (s *Hosts) execute(h *host, argv []string, stdin []byte) Reply {
	line := strings.Join(argv, " ")
	for prefix, reply := range h.overrides {
		if strings.HasPrefix(line, prefix) {
			return reply
		}
	}
	switch {
	case argv[0] == "bootc":
		return s.bootc(h, argv[1:])
	case argv[0] == "systemd-run":
		return s.runUnit(h, argv[1:])
	case argv[0] == "journalctl":
		return Reply{Stdout: strings.Join(h.journal[max(0, len(h.journal)-20):], "")}
	case line == "systemctl reboot":
		h.reboot(s.clock.Now())
	case line == "systemctl stop "+updateTimer:
		h.AutoUpdates = false
	case strings.HasPrefix(line, "systemctl stop "):
		if !h.stop() {
			return failure(5, "Failed to stop %[1]s: Unit %[1]s not loaded.", argv[2])
		}
	case line == "install -D -m 0600 /dev/stdin "+authFile:
		h.AuthFile = stdin
	case line == "rm -f "+authFile:
		h.AuthFile = nil
	default:
		return failure(127, "%s: the simulated host has no such command", line)
	}
	return Reply{}
}

// runUnit is systemd-run --wait. The unit outlives its caller, and its output goes to the journal.
func (s *Hosts) runUnit(h *host, args []string) Reply {
	at := slices.Index(args, "--unit")
	if at < 0 || len(args) < at+3 || !slices.Contains(args[:at], "--wait") {
		return failure(1, "the simulated systemd-run needs --wait, --unit NAME and a command")
	}
	unit := args[at+1]
	if h.stopUnit != nil {
		return failure(1, "Failed to start transient service unit: Unit %s was already loaded or has a fragment file.", unit)
	}
	if held := s.held; held != nil && !s.await(h, held) {
		return Reply{} // systemd counts an end by SIGTERM as a clean one
	}
	reply := s.execute(h, args[at+2:], nil)
	h.journal = slices.AppendSeq(h.journal, strings.Lines(reply.Stdout+reply.Stderr))
	return Reply{ExitCode: reply.ExitCode, Stderr: "Running as unit: " + unit + "\n"}
}

// await lets go of s.mu until downloads go on (true) or the unit is stopped.
func (s *Hosts) await(h *host, held <-chan struct{}) bool {
	stopped := make(chan struct{})
	h.stopUnit, h.Downloading = stopped, true
	s.mu.Unlock()
	select {
	case <-held:
	case <-stopped:
	}
	s.mu.Lock()
	return h.stopUnit == stopped && h.stop()
}

// stop ends the transient unit, and says whether it ran.
func (h *host) stop() bool {
	if h.stopUnit == nil {
		return false
	}
	close(h.stopUnit)
	h.stopUnit, h.Downloading = nil, false
	return true
}

func (s *Hosts) bootc(h *host, args []string) Reply {
	switch line := strings.Join(args, " "); {
	case line == "status --json --format-version=1":
		return Reply{Stdout: string(encode(h.status()))}
	case line == "switch --help" && h.Release == LocksInSwitch:
		return Reply{Stdout: "Usage: bootc switch [OPTIONS] <TARGET>\n      --download-only\n      --apply\n"}
	case line == "switch --help":
		return Reply{Stdout: "Usage: bootc switch [OPTIONS] <TARGET>\n      --apply\n"}
	case h.Booted == nil:
		return failure(1, "error: this system is not booted from a bootc image")
	case len(args) == 2 && args[0] == "switch":
		return s.switchTo(h, args[1], false)
	case len(args) == 3 && strings.HasPrefix(line, "switch --download-only ") && h.Release == LocksInSwitch:
		return s.switchTo(h, args[2], true)
	case line == "upgrade --download-only" && h.Release != CannotLock:
		return s.lock(h)
	case line == "upgrade --from-downloaded" && h.Release != CannotLock:
		return h.unlock(false)
	case line == "upgrade --from-downloaded --soft-reboot=auto" && h.Release != CannotLock:
		return h.unlock(true)
	default:
		return failure(2, "error: unexpected arguments: %s", line)
	}
}

func (s *Hosts) switchTo(h *host, ref string, lock bool) Reply {
	if (h.Staged != nil && h.Staged.Ref == ref) || (h.Staged == nil && h.Booted.Ref == ref) {
		return Reply{Stdout: "Image specification is unchanged.\n"}
	}
	pulled, err := s.registry.pull(ref, h.Architecture, h.AuthFile)
	if err != nil {
		return failure(1, "error: Switching: %v", err)
	}
	h.Staged, h.Locked, h.softPrepared = &pulled, lock, false
	return Reply{Stdout: "Queued for next boot: " + ref + "\n"}
}

// lock asks the registry first, as any upgrade does.
func (s *Hosts) lock(h *host) Reply {
	if h.Staged == nil {
		return Reply{Stdout: "No changes.\n"}
	}
	if _, err := s.registry.pull(h.Staged.Ref, h.Architecture, h.AuthFile); err != nil {
		return failure(1, "error: Upgrading: %v", err)
	}
	h.Locked, h.softPrepared = true, false
	return Reply{}
}

func (h *host) unlock(soft bool) Reply {
	if h.Staged == nil {
		return failure(1, "error: No staged deployment found")
	}
	h.Locked, h.softPrepared = false, soft && h.Staged.SameKernel
	return Reply{}
}

func (h *host) status() object {
	return object{
		"apiVersion": "org.containers.bootc/v1", "kind": "BootcHost", "metadata": object{"name": "host"},
		"spec": object{"bootOrder": "default"},
		"status": object{
			"booted": h.entry(h.Booted, false), "staged": h.entry(h.Staged, h.Locked), "rollback": h.entry(h.Rollback, false),
			"rollbackQueued": false, "type": "bootcHost",
		},
	}
}

func (h *host) entry(d *Deployment, locked bool) any {
	if d == nil {
		return nil
	}
	return object{
		"image": object{
			"image":       object{"image": d.Ref, "transport": "registry"},
			"imageDigest": d.Digest, "version": d.Version, "architecture": h.Architecture,
			"timestamp": "2026-01-05T08:30:00.271828Z",
		},
		"incompatible": false, "pinned": false, "downloadOnly": locked, "softRebootCapable": d.SameKernel,
	}
}
