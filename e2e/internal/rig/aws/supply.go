package aws

import (
	"cmp"
	"context"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/quintet-operators/quintet/e2e/internal/manifest"
)

const (
	group       = "services.k8s.aws"
	roleMapName = "ack-role-account-map"
)

// Supply adds what lives in the cluster. It makes nothing in AWS: an object that adopts
// or refers to a resource outside the manifests says that it is missing.
func (p *part) Supply(_ context.Context, set *manifest.Set) error {
	for _, roles := range set.OfKind("", "ConfigMap") {
		if roles.GetName() == roleMapName {
			p.env.InstallIn(roles.GetNamespace())
			set.Note("the release in namespace "+roles.GetNamespace(), "the operator reads "+roleMapName+" in its own namespace")
		}
	}
	supplySecretValues(set)
	supplyExportTargets(set)
	for _, subscription := range set.OfKind("sns."+group, "Subscription") {
		if slices.Contains([]string{"email", "email-json", "http", "https"}, manifest.Text(subscription, "spec", "protocol")) {
			set.Note("a confirmation of "+manifest.Name(subscription), "in AWS its recipient would have to give it")
		}
	}
	return nil
}

func supplySecretValues(set *manifest.Set) {
	values := map[[2]string]map[string]string{}
	for _, secret := range set.OfKind("secretsmanager."+group, "Secret") {
		source := func(field string) string { return manifest.Text(secret, "spec", "secretString", field) }
		name := [2]string{cmp.Or(source("namespace"), secret.GetNamespace()), source("name")}
		if values[name] == nil {
			values[name] = map[string]string{}
		}
		values[name][source("key")] = "simulated-value"
	}
	for _, name := range slices.SortedFunc(maps.Keys(values), func(a, b [2]string) int { return slices.Compare(a[:], b[:]) }) {
		set.SupplySecret(name[0], name[1], values[name], "the source of a value for Secrets Manager")
	}
}

func supplyExportTargets(set *manifest.Set) {
	const why = "the target of a FieldExport"
	for _, export := range set.OfKind(group, "FieldExport") {
		to := func(field string) string { return manifest.Text(export, "spec", "to", field) }
		target := metav1.ObjectMeta{Namespace: cmp.Or(to("namespace"), export.GetNamespace()), Name: to("name")}
		if to("kind") == "secret" {
			set.SupplySecret(target.Namespace, target.Name, nil, why)
		} else if target.Name != "" {
			set.Supply(&corev1.ConfigMap{ObjectMeta: target}, why)
		}
	}
}
