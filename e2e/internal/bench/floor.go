package bench

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"regexp"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"
	"k8s.io/client-go/rest"

	"github.com/quintet-operators/quintet/e2e/internal/rig"
)

// The floor replays the tenant's writes under this name.
const scaleTenant, floorTenant = "qload", "qbase"

var objectName = regexp.MustCompile(scaleTenant + `-\d+`)

// job is what one object took. Users' writes come first, and are not the operator's work.
type job struct {
	users, rest []write
	calls       int
}

// write is a request that is ready to send.
type write struct {
	method, path, contentType string
	body                      []byte
}

// measureFloor times a plain client that makes the same writes, and as many calls to a cloud that only
// waits. It reads nothing, watches nothing and decides nothing. The operator must be stopped; the stand-ins go on.
func (s *stage) measureFloor(ctx context.Context, setup, work []request, calls int) (time.Duration, error) {
	api, err := rest.HTTPClientFor(s.rig.Config)
	if err != nil {
		return 0, err
	}
	send := func(ctx context.Context, writes []write) error {
		for _, w := range writes {
			if err := w.send(ctx, api, s.rig.Config.Host); err != nil {
				return err
			}
		}
		return nil
	}
	for _, step := range prerequisites(setup, work) {
		if err := rig.Each(ctx, step, func(ctx context.Context, w write) error { return send(ctx, []write{w}) }); err != nil {
			return 0, err
		}
	}
	cloud := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { time.Sleep(cloudLatency) }))
	defer cloud.Close()
	cloud.Client().Transport.(*http.Transport).MaxIdleConnsPerHost = rig.Concurrency

	jobs := jobsOf(work, calls)
	created, began := make(chan *job, len(jobs)), time.Now()
	group, running := errgroup.WithContext(ctx)
	group.Go(func() error {
		defer close(created)
		return rig.Each(running, jobs, func(ctx context.Context, j *job) error {
			defer func() { created <- j }()
			return send(ctx, j.users)
		})
	})
	for range rig.Concurrency {
		group.Go(func() error {
			for j := range created {
				for range j.calls {
					if err := (write{method: http.MethodGet}).send(running, cloud.Client(), cloud.URL); err != nil {
						return err
					}
				}
				if err := send(running, j.rest); err != nil {
					return err
				}
			}
			return nil
		})
	}
	if err := group.Wait(); err != nil {
		return 0, err
	}
	err = s.awaitCount(ctx, "Ready", s.size, func() int { return s.states.count(floorTenant).ready })
	return time.Since(began), err
}

// prerequisites picks the creates that the work rests on: the namespace, then the objects that it changes.
func prerequisites(setup, work []request) [2][]write {
	touched := map[any]bool{}
	for _, r := range work {
		touched[r.ObjectRef] = touched[r.ObjectRef] || !r.isRead()
	}
	var steps [2][]write
	for _, r := range setup {
		switch {
		case r.Verb != "create" || !strings.Contains(r.ObjectRef.Name, scaleTenant):
		case r.ObjectRef.Resource == "namespaces":
			steps[0] = append(steps[0], replayOf(r))
		case touched[r.ObjectRef]:
			steps[1] = append(steps[1], replayOf(r))
		}
	}
	return steps
}

// jobsOf sorts the writes that succeeded by the object that they served, and shares out the calls.
func jobsOf(work []request, calls int) []*job {
	var jobs []*job
	byName := map[string]*job{}
	for _, r := range work {
		byStandIn := !r.byOperator() && r.Verb != "create"
		if r.isRead() || byStandIn || r.ResponseStatus.Code >= http.StatusMultipleChoices || !strings.Contains(r.ObjectRef.Name, scaleTenant) {
			continue
		}
		name := objectName.FindString(r.ObjectRef.Name)
		if byName[name] == nil {
			byName[name] = &job{}
			jobs = append(jobs, byName[name])
		}
		// A reply is logged when it is sent, which can be after a quick operator's answer to it.
		switch j := byName[name]; {
		case r.Verb == "create" && !r.byOperator():
			j.users = append(j.users, replayOf(r))
		case r.Verb == "create":
			j.rest = slices.Insert(j.rest, 0, replayOf(r))
		default:
			j.rest = append(j.rest, replayOf(r))
		}
	}
	for i, j := range jobs {
		j.calls = (i+1)*calls/len(jobs) - i*calls/len(jobs)
	}
	return jobs
}

// replayOf renames a request, and drops the preconditions that only its first target could meet.
func replayOf(r request) write {
	rename := strings.NewReplacer(scaleTenant, floorTenant).Replace
	w := write{path: rename(r.RequestURI), contentType: "application/json", body: []byte(rename(string(r.RequestObject)))}
	w.method = map[string]string{"create": http.MethodPost, "update": http.MethodPut, "patch": http.MethodPatch, "delete": http.MethodDelete}[r.Verb]
	switch {
	case r.Verb == "patch" && strings.Contains(w.path, "force=true"):
		w.contentType = "application/apply-patch+yaml"
	case r.Verb == "patch":
		w.contentType = "application/merge-patch+json"
	}
	var object map[string]any
	if json.Unmarshal(w.body, &object) == nil {
		metadata, _ := object["metadata"].(map[string]any)
		delete(metadata, "resourceVersion")
		delete(metadata, "uid")
		delete(object, "preconditions")
		w.body, _ = json.Marshal(object) // It was JSON a moment ago.
	}
	return w
}

func (w write) send(ctx context.Context, to *http.Client, host string) error {
	request, err := http.NewRequestWithContext(ctx, w.method, strings.TrimSuffix(host, "/")+w.path, bytes.NewReader(w.body))
	if err != nil {
		return err
	}
	request.Header.Set("Content-Type", w.contentType)
	request.Header.Set("Accept", "application/vnd.kubernetes.protobuf, application/json")
	response, err := to.Do(request)
	if err != nil {
		return err
	}
	defer func() { _ = response.Body.Close() }()
	reply, err := io.ReadAll(response.Body)
	if response.StatusCode >= http.StatusMultipleChoices {
		return fmt.Errorf("replay %s %s: %s: %.300q", w.method, w.path, response.Status, reply)
	}
	return err
}
