package federation

import (
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/util/validation"
)

// StatusIn returns what the message means to a cluster, and false if that cluster should do nothing.
func (m Message) StatusIn(cluster string) (Status, bool) {
	clusters := trimmed(m.Clusters)
	switch {
	case m.Status == Removed || slices.Contains(clusters, cluster):
		return m.Status, true
	// An empty list or a slip of case is likelier a mistake than a wish to remove the server.
	case len(clusters) == 0 || slices.ContainsFunc(clusters, func(c string) bool { return strings.EqualFold(c, cluster) }):
		return m.Status, false
	default:
		return Removed, true
	}
}

// Targets lists the namespaces that a subscriber may serve, each once.
func (m Message) Targets(operatorNamespace string) []string {
	return slices.DeleteFunc(trimmed(m.Namespaces), func(namespace string) bool {
		return len(validation.IsDNS1123Label(namespace)) > 0 || namespace == operatorNamespace || strings.HasPrefix(namespace, "kube-")
	})
}

// trimmed returns a list as subscribers read it: sorted, without white space, blanks or repeats.
func trimmed(list []string) []string {
	set := sets.New[string]()
	for _, item := range list {
		set.Insert(strings.TrimSpace(item))
	}
	return sets.List(set.Delete(""))
}

// Audience is who may have heard of a server, and under which URL.
type Audience struct {
	URL        string   `json:"url"`
	Namespaces []string `json:"namespaces"`
}

// Audience returns who hears of the server through this message.
func (m Message) Audience() Audience { return Audience{URL: m.URL, Namespaces: trimmed(m.Namespaces)} }

// Leaving lists the namespaces whose RemoteUnleash must go before the next audience is served.
func (a Audience) Leaving(next Audience) []string {
	if a.URL != next.URL {
		return a.Namespaces
	}
	return a.Without(next.Namespaces).Namespaces
}

// Without returns the rest of the audience.
func (a Audience) Without(namespaces []string) Audience {
	return Audience{URL: a.URL, Namespaces: sets.List(sets.New(a.Namespaces...).Delete(namespaces...))}
}
