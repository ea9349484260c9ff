package outside

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"runtime"
	"sync/atomic"

	"github.com/quintet-operators/quintet/shared/input"
)

// MaxHeaderBytes bounds a reply's headers. A Service with a Base of its own sets it there.
const MaxHeaderBytes = 64 << 10

const (
	// Decoding turns the three bytes of "{}," into a whole struct, so bytes alone bound no memory.
	maxItems  = 200_000
	itemBytes = 256

	// A reply may always cost ownBytes, so that large ones hold up no ordinary call.
	// What it costs beyond that comes out of sharedBytes, until it is closed.
	ownBytes    = 256 << 10
	sharedBytes = 64 << 20
)

var errCrowded = fmt.Errorf("the large replies that are being read exceed the limit of %d MiB for all of them together", sharedBytes>>20)

// sharedInUse is one for the process, as its memory limit is.
var sharedInUse atomic.Int64

// share is one reply's part of sharedBytes.
type share struct{ taken atomic.Int64 }

// growTo reports whether the reply may cost that much.
func (s *share) growTo(cost int64) bool {
	more := cost - ownBytes - s.taken.Load()
	if more <= 0 {
		return true
	}
	if sharedInUse.Add(more) > sharedBytes {
		sharedInUse.Add(-more)
		return false
	}
	s.taken.Add(more)
	return true
}

func (s *share) release() { sharedInUse.Add(-s.taken.Swap(0)) }

type bufferedBody struct {
	*bytes.Reader
	share *share
}

func (b *bufferedBody) Close() error {
	b.share.release()
	return nil
}

// Buffer reads and closes a reply's body and puts a copy in its place, unless it is past a limit.
// Transport does this itself; Buffer is for a client that cannot be given one.
func Buffer(reply *http.Response, maxBytes int64) error {
	stream, share := reply.Body, &share{}
	defer func() { _ = stream.Close() }()
	content, err := io.ReadAll(&meteredReader{stream: io.LimitReader(stream, maxBytes+1), share: share, limit: maxBytes})
	if err == nil {
		err = checkShape(content, share)
	}
	if err != nil {
		share.release()
		return err
	}
	body := &bufferedBody{bytes.NewReader(content), share}
	if share.taken.Load() > 0 {
		// A library that forgets to close a body must not use the budget up for good.
		runtime.AddCleanup(body, func(release func()) { release() }, share.release)
	}
	reply.Body = body
	return nil
}

type meteredReader struct {
	stream      io.Reader
	share       *share
	read, limit int64
}

func (m *meteredReader) Read(p []byte) (int, error) {
	n, err := m.stream.Read(p)
	m.read += int64(n)
	switch {
	case m.read > m.limit:
		return 0, fmt.Errorf("the reply is larger than the limit of %s", size(m.limit))
	case !m.share.growTo(m.read):
		return 0, errCrowded
	case err != nil && err != io.EOF:
		return n, fmt.Errorf("read the reply: %w", err)
	}
	return n, err
}

func size(bytes int64) string {
	if bytes%(1<<20) == 0 {
		return fmt.Sprintf("%d MiB", bytes>>20)
	}
	return fmt.Sprintf("%d bytes", bytes)
}

// checkShape goes by the content, since clients decode a reply whatever type it claims.
func checkShape(content []byte, share *share) error {
	var items, depth int
	if text := bytes.TrimSpace(content); len(text) > 0 && (text[0] == '{' || text[0] == '[') {
		items, depth = input.JSONShape(text)
	}
	items += bytes.Count(content, []byte("<")) // XML's tags
	switch {
	case depth > input.MaxJSONDepth:
		return fmt.Errorf("the reply nests deeper than the limit of %d levels", input.MaxJSONDepth)
	case items > maxItems:
		return fmt.Errorf("the reply has more than the limit of %d list items or tags", maxItems)
	case !share.growTo(int64(len(content) + items*itemBytes)):
		return errCrowded
	}
	return nil
}
