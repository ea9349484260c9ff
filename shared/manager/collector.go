package manager

import (
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// An operator mostly waits, so memory is dearer than the time spent collecting it. But each collection also marks
// the libraries' tables, which are most of a small heap. So the heap may grow to smallHeapBytes, or to Go's default
// if that is less. Below the least percentage, a large install would pay much more for each object than a small one.
const (
	leastGCPercent, mostGCPercent = 52, 100
	smallHeapBytes                = 22 << 20
)

// paceCollector sets GOGC for the size of the live heap, now and after each collection.
func paceCollector() {
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	debug.SetGCPercent(gcPercent(live[0].Value.Uint64()))
	runtime.AddCleanup(new(*int), func(struct{}) { paceCollector() }, struct{}{})
}

func gcPercent(liveBytes uint64) int {
	return min(mostGCPercent, max(leastGCPercent, int(100*smallHeapBytes/max(liveBytes, 1))-100))
}
