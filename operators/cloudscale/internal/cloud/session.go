// Package cloud is how a pass works on a cloudscale.ch project: it opens the project with the
// cluster's token, finds what is ours, changes it safely, and turns the API's answers into outcomes.
package cloud

import (
	"context"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"sigs.k8s.io/controller-runtime/pkg/client"

	infrav1 "github.com/quintet-operators/quintet/operators/cloudscale/api/v1beta2"
	"github.com/quintet-operators/quintet/operators/cloudscale/internal/drift"
	"github.com/quintet-operators/quintet/operators/cloudscale/internal/remote"
	"github.com/quintet-operators/quintet/shared/driver"
	"github.com/quintet-operators/quintet/shared/kube"
	"github.com/quintet-operators/quintet/shared/status"
)

// Access opens projects. The controllers share one.
type Access struct {
	env    driver.Env
	client *remote.Client
	*drift.Poller
}

// NewAccess returns an Access that reads tokens through env and calls the API through client.
func NewAccess(env driver.Env, client *remote.Client) *Access {
	return &Access{env, client, drift.NewPoller(env)}
}

// Session is one pass's hold on a project.
type Session struct {
	remote.Project
	// Account stands for the token, and is safe to keep.
	Account string

	env        driver.Env
	namespace  string
	generation int64
	// elsewhere holds the IDs that objects in other namespaces record. It is nil until needed.
	elsewhere map[string]recorder
}

// Open opens the cluster's project for a pass of obj.
func (a *Access) Open(ctx context.Context, cluster *infrav1.CloudscaleCluster, obj client.Object) (*Session, error) {
	token, err := a.token(ctx, cluster)
	if err != nil {
		return nil, err
	}
	account := fmt.Sprintf("%x", sha256.Sum256([]byte(token)))
	if err := driver.Enter(ctx, account); err != nil {
		return nil, err
	}
	return &Session{Project: a.client.Project(token), Account: account, env: a.env, namespace: obj.GetNamespace(), generation: obj.GetGeneration()}, nil
}

// OpenFollowed is Open, and has the poller wake obj when anything that the pass reads changes.
func (a *Access) OpenFollowed(ctx context.Context, cluster *infrav1.CloudscaleCluster, controller *driver.Controller, obj client.Object) (*Session, error) {
	followed := drift.Object{Controller: controller, Key: client.ObjectKeyFromObject(obj)}
	session, err := a.Open(ctx, cluster, obj)
	if err != nil {
		a.Forget(followed)
		return nil, err
	}
	session.Project = a.Follow(followed, session.Account, session.Project)
	return session, nil
}

func (a *Access) token(ctx context.Context, cluster *infrav1.CloudscaleCluster) (string, error) {
	const field = "spec.credentialsRef"
	secret := SecretOf(cluster)
	if err := a.env.Reach(field+".namespace", cluster.Namespace, secret.Namespace); err != nil {
		return "", err
	}
	if secret.Name == "" {
		return "", driver.Invalid(field+".name", "name the Secret that holds the API token")
	}
	token, err := kube.ReadToken(ctx, a.env, kube.SecretKey{
		Namespace: secret.Namespace, Name: secret.Name, Key: "token", Field: field, Reason: status.CredentialsError,
	})
	if err == nil && strings.ContainsFunc(token, func(r rune) bool { return r <= ' ' || r > '~' }) {
		err = driver.Waiting(status.CredentialsError, fmt.Sprintf("%s: the token in Secret %s holds white space or a character that no token has", field, secret))
	}
	return token, err
}

// recorder says what kind of object records an ID.
type recorder int

const (
	byNone recorder = iota
	byDeleted
	byLiving
)

// recordedElsewhere tells whether an object in another namespace has the ID in its status.
// It is asked only of upstream's resources, whose tags name no namespace.
func (s *Session) recordedElsewhere(ctx context.Context, id string) (recorder, error) {
	if s.elsewhere != nil {
		return s.elsewhere[id], nil
	}
	var clusters infrav1.CloudscaleClusterList
	var machines infrav1.CloudscaleMachineList
	for _, list := range []client.ObjectList{&clusters, &machines} {
		if err := kube.ListEverywhere(ctx, s.env, list); err != nil {
			return byNone, fmt.Errorf("list the objects of other namespaces: %w", err)
		}
	}
	s.elsewhere = map[string]recorder{}
	note := func(obj client.Object, ids ...string) {
		by := byLiving
		if obj.GetDeletionTimestamp() != nil {
			by = byDeleted
		}
		for _, id := range ids {
			if obj.GetNamespace() != s.namespace {
				s.elsewhere[id] = max(s.elsewhere[id], by)
			}
		}
	}
	for _, cluster := range clusters.Items {
		note(&cluster, recordedIDs(cluster.Status)...)
	}
	for _, machine := range machines.Items {
		note(&machine, machine.Status.ServerID, machine.Status.ServerGroupID)
	}
	return s.elsewhere[id], nil
}

func recordedIDs(s infrav1.CloudscaleClusterStatus) []string {
	ids := slices.Concat(s.LoadBalancerMemberIDs, []string{s.LoadBalancerID, s.LoadBalancerPoolID, s.LoadBalancerListenerID, s.LoadBalancerHealthMonitorID, s.FloatingIP})
	for _, network := range s.Networks {
		ids = append(ids, network.NetworkID, network.SubnetID)
	}
	return ids
}
