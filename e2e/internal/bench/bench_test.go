package bench

import (
	"encoding/json"
	"encoding/xml"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func withinTargets() Results {
	scale := func(size int) ScaleResult {
		return ScaleResult{
			Operator: "aws", Size: size, MostWrites: 4, MostCalls: 3, ToReady: 15 * time.Second, Floor: 10 * time.Second, IdleMemory: 60, PeakMemory: 68,
			ReadinessChange: time.Millisecond,
			Create:          Cost{Writes: 3 * size, Events: size, Calls: 3 * size, CPU: time.Duration(size) * 10 * time.Millisecond},
		}
	}
	return Results{
		Scale:      []ScaleResult{scale(smallSize), scale(largeSize)},
		Neighbours: []NeighboursResult{{Operator: "aws", Alone: 10 * time.Second, Throttled: 12 * time.Second, Hanging: 12 * time.Second}},
		Churn:      []ChurnResult{{Operator: "aws", Before: Footprint{50, 100}, After: Footprint{54, 110}}},
		Shards:     []ShardsResult{{Operator: "aws", Size: shardedSize, PeakMemory: []float64{100, 128}}},
	}
}

func TestEachTargetCanBeMissedAndOnlyCountsAreJudgedAnywhere(t *testing.T) {
	require.Empty(t, withinTargets().Misses(false))
	for miss, row := range map[string]struct {
		spoil   func(r Results, large *ScaleResult)
		isCount bool
	}{
		"writes and Events per object": {func(_ Results, s *ScaleResult) { s.Create.Events++ }, true},
		"calls per object":             {func(_ Results, s *ScaleResult) { s.Create.Calls++ }, true},
		"writes at rest":               {func(_ Results, s *ScaleResult) { s.Rest.Mutations++ }, true},
		"writes in a restart":          {func(_ Results, s *ScaleResult) { s.Restart.Writes++ }, true},
		"over the floor":               {func(_ Results, s *ScaleResult) { s.ToReady += time.Second }, false},
		"growth of CPU":                {func(_ Results, s *ScaleResult) { s.Create.CPU += 3 * time.Second }, false},
		"change of readiness":          {func(_ Results, s *ScaleResult) { s.ReadinessChange *= 3 }, false},
		"idle memory":                  {func(_ Results, s *ScaleResult) { s.IdleMemory++ }, false},
		"peak memory":                  {func(_ Results, s *ScaleResult) { s.PeakMemory++ }, false},
		"edit after a restart":         {func(_ Results, s *ScaleResult) { s.EditAfterRestart = 3 * time.Second }, false},
		"edit in a resync":             {func(_ Results, s *ScaleResult) { s.EditInResync = 3 * time.Second }, false},
		"throttled":                    {func(r Results, _ *ScaleResult) { r.Neighbours[0].Throttled += time.Second }, false},
		"hanging":                      {func(r Results, _ *ScaleResult) { r.Neighbours[0].Hanging += time.Second }, false},
		"memory after churn":           {func(r Results, _ *ScaleResult) { r.Churn[0].After.Memory += 2 }, false},
		"goroutines after churn":       {func(r Results, _ *ScaleResult) { r.Churn[0].After.Goroutines++ }, false},
		"a shard's peak memory":        {func(r Results, _ *ScaleResult) { r.Shards[0].PeakMemory[1]++ }, false},
	} {
		results := withinTargets()
		row.spoil(results, &results.Scale[1])
		misses := results.Misses(false)
		require.Len(t, misses, 1, miss)
		assert.Contains(t, misses[0], miss)
		assert.Equal(t, row.isCount, len(results.Misses(true)) == 1, miss)
	}
}

func TestTheFloorRepeatsOnlyWhatSucceededAndLeavesStandInsTheirWork(t *testing.T) {
	line := func(user, verb, name string, code int) (r request) {
		r.User.Username, r.Verb, r.ObjectRef.Name, r.ResponseStatus.Code = user, verb, name, code
		r.RequestURI, r.RequestObject = "/"+name, json.RawMessage(`{"metadata":{"resourceVersion":"7","name":"`+name+`"}}`)
		return r
	}
	const operator = "system:serviceaccount:quintet-system:aws"
	jobs := jobsOf([]request{
		line(operator, "patch", "qload-1", 200), line("admin", "create", "qload-1", 201), line(operator, "get", "qload-1", 200),
		line(operator, "patch", "qload-1", 409), line("admin", "patch", "qload-1", 200), line("admin", "create", "qload-10", 201),
	}, 5)

	body := []byte(`{"metadata":{"name":"qbase-1"}}`)
	require.Len(t, jobs, 2)
	assert.Equal(t, &job{
		users: []write{{"POST", "/qbase-1", "application/json", body}}, rest: []write{{"PATCH", "/qbase-1", "application/merge-patch+json", body}}, calls: 2,
	}, jobs[0])
	assert.Equal(t, 3, jobs[1].calls)
}

func TestTheChartHasAPointForEachSizeInBothPanels(t *testing.T) {
	var svg struct {
		Points []struct{} `xml:"g>circle"`
	}
	require.NoError(t, xml.Unmarshal([]byte(withinTargets().Chart()), &svg))
	assert.Len(t, svg.Points, 4)
}
