package sim

import (
	"fmt"
	"io"
	"maps"
	"net/http"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"time"

	"k8s.io/utils/clock"
)

// ObjectStore is an S3-compatible store with one bucket, addressed by path or
// by host. It checks the access key and a signed URL's expiry, but not signatures.
type ObjectStore struct {
	clock             clock.PassiveClock
	bucket, accessKey string

	mu      sync.Mutex
	objects map[string]string
}

// NewObjectStore returns an empty bucket that one access key may use.
func NewObjectStore(clock clock.PassiveClock, bucket, accessKey string) *ObjectStore {
	return &ObjectStore{clock: clock, bucket: bucket, accessKey: accessKey, objects: map[string]string{}}
}

// Objects returns the bucket's contents by key.
func (s *ObjectStore) Objects() map[string]string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return maps.Clone(s.objects)
}

// ServeHTTP puts, gets and deletes objects.
func (s *ObjectStore) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	bucket, key, _ := strings.Cut(strings.TrimPrefix(r.URL.Path, "/"), "/")
	if strings.HasPrefix(r.Host, s.bucket+".") {
		bucket, key = s.bucket, strings.TrimPrefix(r.URL.Path, "/")
	}
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, 10<<20))
	s.mu.Lock()
	defer s.mu.Unlock()
	object, exists := s.objects[key]
	switch {
	case err != nil:
		s3Error(w, http.StatusBadRequest, "EntityTooLarge")
	case !s.allowed(r):
		s3Error(w, http.StatusForbidden, "AccessDenied")
	case bucket != s.bucket:
		s3Error(w, http.StatusNotFound, "NoSuchBucket")
	case r.Method == http.MethodPut:
		s.objects[key] = string(body)
	case r.Method == http.MethodDelete:
		delete(s.objects, key)
		w.WriteHeader(http.StatusNoContent)
	case !exists:
		s3Error(w, http.StatusNotFound, "NoSuchKey")
	default:
		http.ServeContent(w, r, key, s.clock.Now(), strings.NewReader(object))
	}
}

var signedBy = regexp.MustCompile(`Credential=([^/]+)/`)

func (s *ObjectStore) allowed(r *http.Request) bool {
	if match := signedBy.FindStringSubmatch(r.Header.Get("Authorization")); match != nil {
		return match[1] == s.accessKey
	}
	query := r.URL.Query()
	signed, err := time.Parse("20060102T150405Z", query.Get("X-Amz-Date"))
	seconds, _ := strconv.Atoi(query.Get("X-Amz-Expires"))
	return err == nil && r.Method == http.MethodGet &&
		strings.HasPrefix(query.Get("X-Amz-Credential"), s.accessKey+"/") &&
		s.clock.Now().Before(signed.Add(time.Duration(seconds)*time.Second))
}

func s3Error(w http.ResponseWriter, status int, code string) {
	w.Header().Set("Content-Type", "application/xml")
	w.WriteHeader(status)
	_, _ = fmt.Fprintf(w, "<Error><Code>%s</Code><Message>%s</Message></Error>", code, http.StatusText(status))
}
