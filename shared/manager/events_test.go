package manager

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	eventsv1 "k8s.io/api/events/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quintet-operators/quintet/shared/testkit/apiserver"
)

func TestTheAPIServerTakesTheEventsOfAnyObject(t *testing.T) {
	plane, err := apiserver.Start()
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, plane.Stop()) })
	c, err := client.New(plane.Config, client.Options{})
	require.NoError(t, err)

	longest := strings.Repeat("n", 253)
	ctx := t.Context()
	r := newRecorder(ctx, c, "widget-operator")
	r.Eventf(&corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: "worker"}}, nil, corev1.EventTypeNormal, "Created", "create", "%s", "100% of it")
	r.Eventf(&corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: "kube-public", Name: longest}}, nil, corev1.EventTypeWarning, "Conflict", "look", "taken")

	require.EventuallyWithT(t, func(t *assert.CollectT) {
		var events eventsv1.EventList
		require.NoError(t, c.List(ctx, &events, client.MatchingFields{"reportingController": "widget-operator"}))
		var seen []string
		for _, e := range events.Items {
			seen = append(seen, strings.Join([]string{e.Namespace, e.Regarding.Kind, e.Regarding.Name, e.Type, e.Reason, e.Note}, " "))
		}
		assert.ElementsMatch(t, []string{"default Node worker Normal Created 100% of it", "kube-public Secret " + longest + " Warning Conflict taken"}, seen)
	}, time.Minute, 20*time.Millisecond)
}
