package widget_test

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quintet-operators/quintet/shared/driver"
	"github.com/quintet-operators/quintet/shared/kube"
	"github.com/quintet-operators/quintet/shared/manager"
	"github.com/quintet-operators/quintet/shared/outside"
	"github.com/quintet-operators/quintet/shared/own"
	"github.com/quintet-operators/quintet/shared/plan"
	"github.com/quintet-operators/quintet/shared/status"
	"github.com/quintet-operators/quintet/shared/testkit"
)

const (
	finalizer = "test.quintet.dev/widget"
	token     = "marker-of-a-token"
	settle    = 30 * time.Second
)

var suite = &testkit.Suite{Operator: operatorOf(widgetKind), Files: "testdata"}

func TestMain(m *testing.M) { os.Exit(suite.Main(m)) }

func operatorOf(kind func(driver.Env) driver.Kind[*Widget]) func() manager.Operator {
	return func() manager.Operator {
		return manager.Operator{Name: "widget", AddToScheme: addToScheme, Setup: func(_ context.Context, env driver.Env) (manager.Parts, error) {
			return manager.Parts{Controllers: []*driver.Controller{driver.New(env, kind(env))}}, nil
		}}
	}
}

// widgets keeps one server and one ConfigMap for each Widget.
type widgets struct {
	env  driver.Env
	http *http.Client
}

func newWidgets(env driver.Env) widgets {
	return widgets{env, outside.Client(env, outside.Service{Name: "cloud"})}
}

func widgetKind(env driver.Env) driver.Kind[*Widget] {
	r := newWidgets(env)
	return driver.Kind[*Widget]{
		Finalizer: finalizer, Resync: time.Hour, Sync: r.sync,
		Finalize: func(ctx context.Context, w *Widget) error { return own.Remove(ctx, r.server(w)) },
		Watches: []driver.Watch{
			{Object: &corev1.ConfigMap{}},
			{Object: kube.SecretMetadata(), Refs: func(w client.Object) []types.NamespacedName {
				return []types.NamespacedName{{Namespace: w.GetNamespace(), Name: "token"}}
			}},
		},
	}
}

func (r widgets) sync(ctx context.Context, w *Widget) error {
	if w.Spec.Size < 0 {
		return driver.Invalid("spec.size", "%d is negative", w.Spec.Size)
	}
	got, planned, err := own.Ensure(ctx, r.server(w))
	if err != nil {
		return err
	}
	w.Spec.ProviderID = got.ID
	if !planned && got.Size != w.Spec.Size {
		got.Size = w.Spec.Size
		change := plan.Change{Verb: plan.Update, Kind: "Server", Name: w.Name, Fields: []string{"size"}, Drift: driver.Settled(ctx)}
		if err := plan.Do(ctx, change, func(ctx context.Context) error { return r.call(ctx, w, http.MethodPut, "/"+got.ID, got, &got) }); err != nil {
			return err
		}
	}
	_, err = kube.Apply(ctx, r.env, w, kube.Child{Object: settingsOf(w), TakeFrom: []string{"upstream"}})
	return err
}

func settingsOf(w *Widget) *corev1.ConfigMap {
	return &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Namespace: w.Namespace, Name: w.Name}, Data: w.Spec.Settings}
}

func (r widgets) server(w *Widget) own.Resource[server] {
	owner := w.Namespace + "/" + w.Name
	return own.Resource[server]{
		Kind: "Server", Name: w.Name, Settle: settle, Recorded: w.Spec.ProviderID != "", ID: func(s server) string { return s.ID },
		Find: func(ctx context.Context) (found []server, err error) {
			err = r.call(ctx, w, http.MethodGet, "?owner="+url.QueryEscape(owner), nil, &found)
			return found, err
		},
		Create: func(ctx context.Context) (made server, err error) {
			err = r.call(ctx, w, http.MethodPost, "", server{Owner: owner, Size: w.Spec.Size}, &made)
			return made, err
		},
		Delete: func(ctx context.Context, s server) error { return r.call(ctx, w, http.MethodDelete, "/"+s.ID, nil, &s) },
	}
}

func (r widgets) call(ctx context.Context, w *Widget, method, path string, in, out any) error {
	secret, err := kube.ReadToken(ctx, r.env, kube.SecretKey{Namespace: w.Namespace, Name: "token", Key: "token", Field: "the token", Reason: status.CredentialsError})
	if err != nil {
		return err
	}
	body, _ := json.Marshal(in)
	req, err := http.NewRequestWithContext(ctx, method, "https://cloud.test/servers"+path, bytes.NewReader(body))
	if err != nil {
		return err
	}
	req.Header.Set("Authorization", "Bearer "+secret)
	reply, err := r.http.Do(req)
	if err != nil {
		return err
	}
	defer func() { _ = reply.Body.Close() }()
	if body, _ = io.ReadAll(reply.Body); reply.StatusCode != http.StatusOK {
		return fmt.Errorf("%s: %s", reply.Status, body)
	}
	return json.Unmarshal(body, out)
}

func tokenSecret() *corev1.Secret {
	return &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Name: "token"}, StringData: map[string]string{"token": "\uFEFF" + token + "\r\n"}}
}

func newWidget(name string) *Widget {
	return &Widget{ObjectMeta: metav1.ObjectMeta{Name: name}, Spec: WidgetSpec{Size: 1, Settings: map[string]string{"a": "1", "b": "2"}}}
}

func addCloud(w *testkit.World) *cloud {
	c := &cloud{servers: map[string]server{"0": {ID: "0", Owner: "someone else"}}}
	w.Serve("cloud.test", c)
	w.Create(tokenSecret())
	return c
}

// newWorld has the widget operator, its cloud and its token.
func newWorld(t *testing.T) (*testkit.World, *cloud) {
	t.Parallel()
	w := suite.World(t)
	return w, addCloud(w)
}

// worldWith has an operator whose Sync is the test's.
func worldWith(t *testing.T, sync func(context.Context, driver.Env, *Widget) error) (*testkit.World, *Widget) {
	w, _ := newWorld(t)
	w.Operator = operatorOf(func(env driver.Env) driver.Kind[*Widget] {
		return driver.Kind[*Widget]{Sync: func(ctx context.Context, widget *Widget) error { return sync(ctx, env, widget) }}
	})
	widget := newWidget("w")
	w.Create(widget)
	return w, widget
}
