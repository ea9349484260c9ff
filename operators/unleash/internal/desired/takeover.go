package desired

import (
	"strconv"

	appsv1 "k8s.io/api/apps/v1"
	"k8s.io/apimachinery/pkg/api/equality"

	unleashv1 "github.com/quintet-operators/quintet/operators/unleash/api/v1"
)

// Deployment returns the Deployment that should replace the live one, which may be nil.
// One that upstream made keeps upstream's pod until the spec next changes, so a takeover restarts nothing.
//
// Upstream's pod can repeat a variable, which server-side apply cannot express. While such a
// Deployment is as it should be, hold is true: the caller stores the annotations and no more.
func Deployment(u *unleashv1.Unleash, image string, live *appsv1.Deployment) (d *appsv1.Deployment, hold bool) {
	generation := strconv.FormatInt(u.Generation, 10)
	if live != nil && (isUpstreams(live) || live.Annotations[unleashv1.AdoptedGenerationAnnotation] == generation) {
		d = upstreamDeployment(u, image)
		d.Annotations = map[string]string{unleashv1.AdoptedGenerationAnnotation: generation}
		if env := serverOf(d).Env; len(lastOfEachName(env)) == len(env) {
			return d, false
		}
		if runsAs(live, d) {
			return d, true
		}
	}
	d = ownDeployment(u, image)
	d.Annotations = map[string]string{unleashv1.AdoptedGenerationAnnotation: "0"}
	return d, false
}

// isUpstreams looks for two signs of our work, so that no single edit makes us take our own for upstream's.
func isUpstreams(live *appsv1.Deployment) bool {
	_, annotated := live.Annotations[unleashv1.AdoptedGenerationAnnotation]
	server := serverOf(live)
	return !annotated && server != nil && server.StartupProbe == nil
}

func runsAs(live, want *appsv1.Deployment) bool {
	server := serverOf(live)
	return server != nil && len(server.Env) == len(serverOf(want).Env) && equality.Semantic.DeepDerivative(want.Spec, live.Spec)
}
