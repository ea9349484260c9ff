package manager

import (
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// An operator mostly waits, so memory is dearer than the time spent collecting it. Garbage may take
// objectsPercent of what is live beyond the libraries' tables. Each collection marks those too,
// which is most of the work in a small heap, so any heap may grow to smallHeapBytes.
const (
	objectsPercent               = 60
	libraryBytes, smallHeapBytes = 5 << 20, 22 << 20
	defaultGCPercent             = 100
)

// paceCollector sets GOGC for the size of the live heap, now and after each collection.
func paceCollector() {
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	debug.SetGCPercent(gcPercent(int64(live[0].Value.Uint64())))
	runtime.AddCleanup(new(*int), func(struct{}) { paceCollector() }, struct{}{})
}

func gcPercent(liveBytes int64) int {
	garbage := max(smallHeapBytes-liveBytes, (liveBytes-libraryBytes)*objectsPercent/100)
	return int(min(defaultGCPercent, 100*garbage/max(liveBytes, 1)))
}
