package manager

import (
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// An operator mostly waits, so memory is dearer than the time spent collecting it. Garbage may
// take basePercent of the live heap and spareBytes more. Below the least, each object of a large
// install would cost much more CPU than one of a small install.
const (
	leastGCPercent, mostGCPercent = 36, 55
	basePercent, spareBytes       = 25, 4 << 20
)

// paceCollector sets GOGC for the size of the live heap, now and after each collection.
func paceCollector() {
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	debug.SetGCPercent(gcPercent(live[0].Value.Uint64()))
	runtime.AddCleanup(new(*int), func(struct{}) { paceCollector() }, struct{}{})
}

func gcPercent(liveBytes uint64) int {
	return int(min(mostGCPercent, max(leastGCPercent, basePercent+100*spareBytes/max(liveBytes, 1))))
}
