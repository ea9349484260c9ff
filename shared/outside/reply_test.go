package outside

import (
	"bytes"
	"compress/gzip"
	"io"
	"net/http"
	"net/http/httptest"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.opentelemetry.io/otel/trace/noop"

	"github.com/quintet-operators/quintet/shared/driver"
)

// endless is a body that never ends, and counts what was taken from it.
type endless struct{ read *atomic.Int64 }

func (e endless) Read(p []byte) (int, error) {
	e.read.Add(int64(len(p)))
	return len(p), nil
}

func buffered(body io.Reader) (*http.Response, error) {
	reply := &http.Response{Body: io.NopCloser(body)}
	return reply, Buffer(reply, defaultMaxBytes)
}

func get(t *testing.T, serve http.HandlerFunc) error {
	server := httptest.NewServer(serve)
	defer server.Close()
	env := driver.Env{Name: "test", Metrics: prometheus.NewRegistry(), Tracer: noop.NewTracerProvider().Tracer("")}
	req, err := http.NewRequestWithContext(t.Context(), http.MethodGet, server.URL, nil)
	require.NoError(t, err)
	reply, err := Client(env, Service{Name: "cloud", Timeout: time.Hour}).Do(req)
	if err != nil {
		return err
	}
	return reply.Body.Close()
}

// maxAllocated counts garbage too, and the race detector doubles that.
const maxAllocated = 8 * defaultMaxBytes

func allocatedBy(run func()) uint64 {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	run()
	runtime.ReadMemStats(&after)
	return after.TotalAlloc - before.TotalAlloc
}

func TestAnEndlessReplyIsReadOnlyToItsLimit(t *testing.T) {
	var read atomic.Int64
	allocated := allocatedBy(func() {
		_, err := buffered(endless{&read})
		assert.EqualError(t, err, "the reply is larger than the limit of 10 MiB")
	})
	assert.EqualValues(t, defaultMaxBytes+1, read.Load())
	assert.Less(t, allocated, uint64(maxAllocated))
	assert.Zero(t, sharedInUse.Load())
}

func TestACompressedReplyOrErrorCountsAtItsFullSize(t *testing.T) {
	var member bytes.Buffer
	packer := gzip.NewWriter(&member)
	_, err := packer.Write(make([]byte, 1<<20))
	require.NoError(t, err)
	require.NoError(t, packer.Close())
	gibibyte := bytes.Repeat(member.Bytes(), 1<<10)

	for _, status := range []int{http.StatusOK, http.StatusBadGateway} {
		allocated := allocatedBy(func() {
			assert.ErrorContains(t, get(t, func(w http.ResponseWriter, _ *http.Request) {
				w.Header().Set("Content-Encoding", "gzip")
				w.WriteHeader(status)
				_, _ = w.Write(gibibyte)
			}), "limit of 10 MiB")
		})
		assert.Less(t, allocated, uint64(maxAllocated))
	}
}

func TestHugeHeadersAreRefused(t *testing.T) {
	assert.ErrorContains(t, get(t, func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("X-Padding", strings.Repeat("x", 2*MaxHeaderBytes))
	}), "headers exceeded 65536 bytes")
}

func TestAReplyThatWouldDecodeToTooMuchIsRefused(t *testing.T) {
	list := func(items int) string { return "[" + strings.Repeat("{},", items-1) + "{}]" }
	nested := func(depth int) string { return strings.Repeat("[", depth) + strings.Repeat("]", depth) }
	for body, message := range map[string]string{
		list(maxItems + 1):                "limit of 200000 list items",
		strings.Repeat("<a>", maxItems+1): "limit of 200000 list items or tags",
		"\n" + nested(101):                "limit of 100 levels",
	} {
		_, err := buffered(strings.NewReader(body))
		assert.ErrorContains(t, err, message)
	}
	for _, body := range []string{list(maxItems), nested(100), `{"text":"` + nested(101) + `"}`, "a page " + nested(101)} {
		reply, err := buffered(strings.NewReader(body))
		require.NoError(t, err)
		require.NoError(t, reply.Body.Close())
	}
	assert.Zero(t, sharedInUse.Load())
}

// stalling sends a few mebibytes, and then keeps its reader waiting until all others wait too or have failed.
type stalling struct {
	io.Reader
	arrive func()
	others *sync.WaitGroup
}

func (s stalling) Read(p []byte) (int, error) {
	n, err := s.Reader.Read(p)
	if err != nil {
		s.arrive()
		s.others.Wait()
	}
	return n, err
}

func TestManyLargeRepliesAtOnceShareOneBudget(t *testing.T) {
	const workers, each = 240, 4 << 20
	var waiting, done sync.WaitGroup
	var held atomic.Int64
	content := make([]byte, each)
	waiting.Add(workers)
	for range workers {
		done.Go(func() {
			arrive := sync.OnceFunc(waiting.Done)
			defer arrive()
			reply, err := buffered(stalling{bytes.NewReader(content), arrive, &waiting})
			if err != nil {
				assert.ErrorContains(t, err, "limit of 64 MiB")
				return
			}
			held.Add(each - ownBytes)
			assert.NoError(t, reply.Body.Close())
		})
	}
	done.Wait()
	assert.Positive(t, held.Load())
	assert.LessOrEqual(t, held.Load(), int64(sharedBytes))
	assert.Zero(t, sharedInUse.Load())
}

func TestASpentBudgetStopsNoOrdinaryReply(t *testing.T) {
	var others share
	require.True(t, others.growTo(ownBytes+sharedBytes))
	defer others.release()
	_, err := buffered(bytes.NewReader(make([]byte, ownBytes)))
	require.NoError(t, err)
	_, err = buffered(bytes.NewReader(make([]byte, ownBytes+1)))
	require.ErrorIs(t, err, errCrowded)
}

func TestABodyThatIsNeverClosedGivesItsShareBack(t *testing.T) {
	_, err := buffered(bytes.NewReader(make([]byte, 1<<20)))
	require.NoError(t, err)
	require.Eventually(t, func() bool {
		runtime.GC()
		return sharedInUse.Load() == 0
	}, time.Minute, time.Millisecond)
}
