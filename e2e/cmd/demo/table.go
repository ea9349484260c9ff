package main

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quintet-operators/quintet/e2e/internal/rig"
	"github.com/quintet-operators/quintet/shared/status"
)

// How long nothing must change before the table is final.
const (
	quietWhenReady   = 500 * time.Millisecond // an object may still be on its way to the cache
	quietWhenStuck   = 2 * time.Second        // every other object needs a person
	quietWhenWaiting = 15 * time.Second       // longer than any simulated delay or poll
	quietWhenUnseen  = time.Minute            // an operator has not reported at all
)

// follow shows the objects as they change, until patience says that they have come to rest.
func (d *demo) follow(ctx context.Context) ([]rig.Row, error) {
	shown := map[string]string{}
	began, changed, last := time.Now(), time.Now(), ""
	for {
		rows, err := d.rig.Rows(ctx)
		if err != nil {
			return nil, err
		}
		if now := fingerprint(rows); now != last {
			changed, last = time.Now(), now
		}
		if time.Since(changed) >= patience(rows) || time.Since(began) >= rig.Patience {
			d.screen.show(nil)
			d.printChanges(rows, shown)
			return rows, nil
		}
		d.screen.show(d.table(rows))
		d.printChanges(rows, shown)
		select {
		case <-ctx.Done():
			d.screen.show(nil)
			return nil, context.Cause(ctx)
		case <-time.After(200 * time.Millisecond):
		}
	}
}

func patience(rows []rig.Row) time.Duration {
	wait := quietWhenReady
	for _, row := range rows {
		switch {
		case row.Ready:
		case row.Stalled || row.Paused || row.Reason == status.ChangesPlanned:
			wait = max(wait, quietWhenStuck)
		case row.Reason == "":
			wait = max(wait, quietWhenUnseen)
		default:
			wait = max(wait, quietWhenWaiting)
		}
	}
	return wait
}

func fingerprint(rows []rig.Row) string {
	var versions []string
	for _, row := range rows {
		versions = append(versions, row.Object.GetResourceVersion())
	}
	return strings.Join(versions, " ")
}

// printChanges stands in for the live table where there is no terminal.
func (d *demo) printChanges(rows []rig.Row, shown map[string]string) {
	if d.screen.terminal {
		return
	}
	for _, row := range rows {
		key, state := row.Object.GetKind()+" "+shortName(row), fmt.Sprintf("Ready=%s %s", readyText(row), row.Reason)
		if row.Reason != "" && shown[key] != state {
			shown[key] = state
			d.screen.line("  %5.1fs  %s: %s", d.screen.elapsed().Seconds(), key, state)
		}
	}
}

func (d *demo) table(rows []rig.Row) []string {
	cells := [][]string{{d.screen.paint(dim, "OPERATOR"), d.screen.paint(dim, "KIND"), d.screen.paint(dim, "NAME"), d.screen.paint(dim, "READY"), d.screen.paint(dim, "REASON")}}
	for _, row := range rows {
		colour := yellow
		if row.Ready {
			colour = green
		} else if row.Stalled {
			colour = red
		}
		cells = append(cells, []string{row.Operator, row.Object.GetKind(), shortName(row), d.screen.paint(colour, readyText(row)), reason(row)})
	}
	return columns(cells)
}

// printResults prints the final table. Messages are left out only when all the examples are Ready.
func (d *demo) printResults(rows []rig.Row) {
	if len(rows) > 0 {
		if !d.screen.terminal {
			d.screen.line("")
		}
		table := d.table(rows)
		d.screen.lines(table[:1])
		for i, row := range rows {
			d.screen.lines(table[i+1 : i+2])
			if row.Message != "" && (len(d.files) > 0 || !row.Ready) {
				d.screen.line("      %s", d.screen.paint(dim, row.Message))
			}
			for _, change := range plannedChanges(row.Object) {
				d.screen.line("      %s", d.screen.paint(dim, "would "+change))
			}
		}
	}
	for _, refusal := range d.set.Refused {
		d.screen.line("  %s %s\n      %s", d.screen.paint(red, "Refused:"), refusal.What, refusal.Why)
	}
	ready := len(slices.DeleteFunc(slices.Clone(rows), func(row rig.Row) bool { return !row.Ready }))
	d.screen.line("\n  %d of %d objects are Ready.", ready, len(rows)+len(d.set.Refused))
}

func shortName(row rig.Row) string {
	return strings.TrimPrefix(client.ObjectKeyFromObject(row.Object).String(), "/")
}

func readyText(row rig.Row) string {
	if row.Ready {
		return "True"
	}
	return "False"
}

func reason(row rig.Row) string {
	switch {
	case row.Paused:
		return status.Paused
	case row.Reason == "":
		return "no status yet"
	}
	return row.Reason
}
