package bench

import (
	"fmt"
	"slices"
	"time"
)

// The targets.
const (
	mostOverFloor    = 1.5
	mostGrowth       = 1.2
	mostChangeGrowth = 2
	slowestEdit      = 2 * time.Second
	mostSlowdown     = 1.2
	mostAfterChurn   = 1.1
	mostAtScaleMiB   = 128
)

func mostMiB(operator string, size int) (limit float64, set bool) {
	switch {
	case size == fleetSize && operator == "bootc", size > largeSize && size <= accountSize && operator == "aws":
		return mostAtScaleMiB, true
	case size > largeSize:
		return 0, false
	case operator == "aws":
		return 68, true
	case operator == "bootc":
		return 64, true
	}
	return 100, true
}

// MostIdleMiB is the target for an operator with no objects. aws links an SDK for each service, also one that is off.
func MostIdleMiB(operator string) float64 {
	if operator == "aws" {
		return 60
	}
	return 50
}

// judge collects the figures that are over their limits.
type judge struct {
	subject string
	misses  []string
}

func (j *judge) atMost(what string, figure, limit float64) {
	if figure > limit {
		j.misses = append(j.misses, fmt.Sprintf("%s: %s is %.3g, and the target is at most %.3g", j.subject, what, figure, limit))
	}
}

// Misses lists the targets that were missed. Counts do not depend on the machine; all else does.
func (r Results) Misses(countsOnly bool) []string {
	var j judge
	for _, s := range r.Scale {
		j.subject = fmt.Sprintf("%s at %d", s.Operator, s.Size)
		j.counts(s)
		if !countsOnly {
			j.speedAndMemory(s, r.Scale)
		}
	}
	if countsOnly {
		return j.misses
	}
	j.diffs(r.Diff)
	j.shards(r.Shards)
	for _, n := range r.Neighbours {
		j.subject = n.Operator
		j.atMost("the slowdown beside a throttled credential", ratio(n.Throttled, n.Alone), mostSlowdown)
		j.atMost("the slowdown beside a hanging credential", ratio(n.Hanging, n.Alone), mostSlowdown)
	}
	for _, c := range r.Churn {
		j.subject = c.Operator
		j.atMost("memory after churn over that before", c.After.Memory/c.Before.Memory, mostAfterChurn)
		j.atMost("goroutines after churn over those before", c.After.Goroutines/c.Before.Goroutines, mostAfterChurn)
	}
	return j.misses
}

func (j *judge) counts(s ScaleResult) {
	j.atMost("writes and Events per object", s.each(s.Create.Writes+s.Create.Events), s.MostWrites)
	j.atMost("calls per object", s.each(s.Create.Calls), s.MostCalls)
	j.atMost("the number of writes at rest", float64(s.Rest.changes()), 0)
	j.atMost("the number of writes in a restart", float64(s.Restart.changes()), 0)
}

func (j *judge) speedAndMemory(s ScaleResult, all []ScaleResult) {
	j.atMost("idle memory in MiB", s.IdleMemory, MostIdleMiB(s.Operator))
	if limit, set := mostMiB(s.Operator, s.Size); set {
		j.atMost("peak memory in MiB", s.PeakMemory, limit)
	}
	at := slices.IndexFunc(all, func(other ScaleResult) bool { return other.Operator == s.Operator && other.Size == smallSize })
	if at >= 0 && all[at].ReadinessChange > 0 {
		j.atMost("the growth of CPU for a change of readiness", ratio(s.ReadinessChange, all[at].ReadinessChange), mostChangeGrowth)
	}
	if s.Size != largeSize {
		return
	}
	j.atMost("time to Ready over the floor", ratio(s.ToReady, s.Floor), mostOverFloor)
	j.atMost("an edit after a restart, in seconds,", s.EditAfterRestart.Seconds(), slowestEdit.Seconds())
	j.atMost("an edit in a resync, in seconds,", s.EditInResync.Seconds(), slowestEdit.Seconds())
	if at >= 0 {
		small := all[at]
		j.atMost("the growth of CPU per object", s.cpuEach()/small.cpuEach(), mostGrowth)
		j.atMost("the growth of writes per object", s.each(s.Create.Writes+s.Create.Events)/small.each(small.Create.Writes+small.Create.Events), mostGrowth)
		j.atMost("the growth of calls per object", s.each(s.Create.Calls)/small.each(small.Create.Calls), mostGrowth)
	}
}

// changes counts writes of any sort, to Kubernetes or to the cloud.
func (c Cost) changes() int { return c.Writes + c.Events + c.Mutations }

func (s ScaleResult) each(total int) float64 { return float64(total) / float64(s.Size) }

// cpuEach is in milliseconds.
func (s ScaleResult) cpuEach() float64 { return s.each(int(s.Create.CPU.Milliseconds())) }

func ratio(a, b time.Duration) float64 { return a.Seconds() / b.Seconds() }
