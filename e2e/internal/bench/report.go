package bench

import (
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"
	"time"
)

// String gives the results as Markdown tables.
func (r Results) String() string {
	return table("Creating, per object", r.Scale,
		"operator|kind|objects|to Ready|floor|ratio|writes|Events|reads|cloud calls|CPU|idle MiB|peak MiB", func(s ScaleResult) string {
			c := s.Create
			return fmt.Sprintf("%s|%s|%d|%s|%s|%.2f|%.2f|%.2f|%.1f|%.2f|%.1f ms|%.0f|%.0f", s.Operator, s.Kind, s.Size, seconds(s.ToReady), seconds(s.Floor),
				ratio(s.ToReady, s.Floor), s.each(c.Writes), s.each(c.Events), s.each(c.Reads), s.each(c.Calls), s.cpuEach(), s.IdleMemory, s.PeakMemory)
		}) + table("Rest and restart, in all", r.Scale,
		"operator|objects|rest|writes|cloud calls|CPU|restart|writes|cloud calls|CPU|edit after restart|edit in resync", func(s ScaleResult) string {
			cost := func(took time.Duration, c Cost) string {
				return fmt.Sprintf("%s|%d|%d|%.2f s", seconds(took), c.changes(), c.Calls, c.CPU.Seconds())
			}
			return fmt.Sprintf("%s|%d|%s|%s|%.2f s|%.2f s", s.Operator, s.Size, cost(s.RestedFor, s.Rest), cost(s.RestartTook, s.Restart),
				s.EditAfterRestart.Seconds(), s.EditInResync.Seconds())
		}) + table("A Node's change of readiness", slices.DeleteFunc(slices.Clone(r.Scale), func(s ScaleResult) bool { return s.ReadinessChange == 0 }),
		"operator|Nodes|CPU", func(s ScaleResult) string {
			return fmt.Sprintf("%s|%d|%.2f ms", s.Operator, s.Size, s.ReadinessChange.Seconds()*1000)
		}) + table("Time to Ready beside a credential in trouble", r.Neighbours,
		"operator|kind|objects|alone|beside a throttled one|beside a hanging one", func(n NeighboursResult) string {
			return fmt.Sprintf("%s|%s|%d|%s|%.2f times|%.2f times", n.Operator, n.Kind, n.Size, seconds(n.Alone), ratio(n.Throttled, n.Alone), ratio(n.Hanging, n.Alone))
		}) + table("Before and after creates and deletes", r.Churn,
		"operator|kind|objects|MiB before|after|goroutines before|after", func(c ChurnResult) string {
			return fmt.Sprintf("%s|%s|%d|%.1f|%.1f|%.0f|%.0f", c.Operator, c.Kind, c.Size, c.Before.Memory, c.After.Memory, c.Before.Goroutines, c.After.Goroutines)
		}) + diffTable(r.Diff) + shardsTable(r.Shards)
}

// table takes its heading and rows as cells between bars.
func table[R any](title string, results []R, heading string, row func(R) string) string {
	if len(results) == 0 {
		return ""
	}
	rows := []string{heading, strings.Repeat("---|", strings.Count(heading, "|")) + "---"}
	for _, result := range results {
		rows = append(rows, row(result))
	}
	var text strings.Builder
	aligned := tabwriter.NewWriter(&text, 0, 0, 1, ' ', 0)
	for _, cells := range rows {
		_, _ = fmt.Fprintf(aligned, "| %s\t|\n", strings.ReplaceAll(cells, "|", "\t| ")) // A Builder never fails.
	}
	_ = aligned.Flush()
	return "\n" + title + "\n\n" + text.String()
}

func seconds(d time.Duration) string { return fmt.Sprintf("%.1f s", d.Seconds()) }
