package bootc

import (
	"context"
	_ "crypto/sha256" // reference accepts only digests whose algorithm is linked
	"errors"
	"fmt"
	"maps"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/distribution/reference"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/quintet-operators/quintet/e2e/internal/manifest"
	"github.com/quintet-operators/quintet/operators/bootc/api/v1alpha1"
	"github.com/quintet-operators/quintet/operators/bootc/sim"
)

const (
	registryHost = "registry.example.com"
	rebootTime   = time.Second
)

func (p *part) Supply(ctx context.Context, set *manifest.Set) error {
	var errs []error
	for _, object := range set.OfKind(v1alpha1.GroupVersion.Group, "BootcNodePool") {
		if pool := new(v1alpha1.BootcNodePool); manifest.Decode(object, pool) {
			errs = append(errs, p.supplyPool(ctx, set, object, pool))
		}
	}
	for _, object := range set.OfKind(v1alpha1.GroupVersion.Group, "BootcNode") {
		if os := new(v1alpha1.BootcNode); manifest.Decode(object, os) {
			p.standalone.Store(os.Name, true)
			set.Supply(newNode(os.Name, map[string]string{v1alpha1.ManagedLabel: ""}), "the node of that BootcNode, with an agent")
			errs = append(errs, p.addHost(os.Name, p.publish(set, os.Spec.DesiredImage)))
		}
	}
	return errors.Join(errs...)
}

func (p *part) supplyPool(ctx context.Context, set *manifest.Set, object *unstructured.Unstructured, pool *v1alpha1.BootcNodePool) error {
	ref := offLoopback(pool.Spec.Image.Ref)
	if ref != pool.Spec.Image.Ref {
		set.Note("image "+ref, "in place of "+pool.Spec.Image.Ref+", which is on this machine")
		_ = unstructured.SetNestedField(object.Object, ref, "spec", "image", "ref") // it was decoded, so the path is there
	}
	image := p.publish(set, ref)
	selector, err := metav1.LabelSelectorAsSelector(&pool.Spec.NodeSelector)
	if image == "" || err != nil {
		return nil // the operator will say what is wrong
	}
	if pool.Spec.Image.Verify != nil {
		set.Note("a cosign key for pool "+pool.Name, "added to its keys, since only their owner can sign the simulated image")
		keys := append(pool.Spec.Image.Verify.PublicKeys, p.signer.PublicKey())
		_ = unstructured.SetNestedStringSlice(object.Object, keys, "spec", "image", "verify", "publicKeys")
	}
	if secret := pool.Spec.PullSecretRef; secret != nil {
		host, _, _ := strings.Cut(image, "/")
		login := string(sim.DockerConfig(host, "demo", "simulated-password"))
		set.SupplySecret(secret.Namespace, secret.Name, map[string]string{corev1.DockerConfigJsonKey: login}, "the pool's pull secret")
	}
	if p.env.RealPods {
		return p.supplyRealNode(ctx, set, pool, image)
	}
	var errs []error
	for _, name := range p.supplyNodes(set, pool, selector) {
		errs = append(errs, p.addHost(name, image))
	}
	return errors.Join(errs...)
}

// supplyNodes returns the pool's Nodes. Each runs an agent process, so only the first pool gets more than one.
func (p *part) supplyNodes(set *manifest.Set, pool *v1alpha1.BootcNodePool, selector labels.Selector) []string {
	var names []string
	for _, node := range set.OfKind("", "Node") {
		if selector.Matches(labels.Set(node.GetLabels())) {
			names = append(names, node.GetName())
		}
	}
	if len(names) > 0 {
		return names
	}
	count := 1
	if hosts := p.hosts.Names(); len(hosts) == 0 || slices.Contains(hosts, pool.Name+"-3") {
		count = 3
	}
	for i := range count {
		name := fmt.Sprintf("%s-%d", pool.Name, i+1)
		set.Supply(newNode(name, labelsFor(pool.Spec.NodeSelector)), "a simulated bootc host for pool "+pool.Name+", already on its image")
		names = append(names, name)
	}
	return names
}

func labelsFor(selector metav1.LabelSelector) map[string]string {
	wanted := map[string]string{}
	for _, term := range selector.MatchExpressions {
		switch term.Operator {
		case metav1.LabelSelectorOpIn:
			wanted[term.Key] = term.Values[0]
		case metav1.LabelSelectorOpExists:
			wanted[term.Key] = ""
		}
	}
	maps.Copy(wanted, selector.MatchLabels)
	return wanted
}

func newNode(name string, labels map[string]string) *corev1.Node {
	return &corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: name, Labels: labels}}
}

func (p *part) addHost(name, image string) error {
	if p.hosts.Get(name).Architecture != "" {
		return nil
	}
	return p.hosts.Add(name, sim.Machine{Image: image, RebootTime: rebootTime})
}

// publish puts a signed image where ref points, and returns it as repository@digest. A bad ref gives "".
func (p *part) publish(set *manifest.Set, ref string) string {
	named, err := reference.ParseNamed(ref)
	if err != nil {
		return ""
	}
	p.route(reference.Domain(named))
	var digest string
	switch named := reference.TagNameOnly(named).(type) {
	case reference.Digested:
		digest = named.Digest().String()
		p.registry.Assume(digest, sim.Image{Version: "pinned"})
	case reference.NamedTagged:
		digest = p.registry.Push(reference.Path(named), named.Tag(), sim.Image{Version: named.Tag()})
	}
	p.signer.SignWithTag(reference.Path(named), digest)
	set.Note("image "+ref, "in a simulated registry")
	return named.Name() + "@" + digest
}

func (p *part) route(domain string) {
	if domain == "docker.io" {
		domain = "index.docker.io"
	}
	p.env.Route((&url.URL{Host: domain}).Hostname(), p.registry)
}

// offLoopback moves a ref to the simulated registry, since no proxy is asked about loopback.
func offLoopback(ref string) string {
	domain, path, _ := strings.Cut(ref, "/")
	host := (&url.URL{Host: domain}).Hostname()
	if address, err := netip.ParseAddr(host); path != "" && (host == "localhost" || (err == nil && address.IsLoopback())) {
		return registryHost + "/" + path
	}
	return ref
}
