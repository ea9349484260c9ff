package standin

import (
	"context"
	"errors"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// Deployments reports every rollout as complete after a delay. It makes no Pods.
type Deployments struct {
	client client.Client
	delay  time.Duration
	began  map[types.UID]time.Time
}

// NewDeployments returns the stand-in for the Deployment controller.
func NewDeployments(c client.Client, delay time.Duration) *Deployments {
	return &Deployments{client: c, delay: delay, began: map[types.UID]time.Time{}}
}

// Tick does one round.
func (d *Deployments) Tick(ctx context.Context) error {
	var list appsv1.DeploymentList
	errs := []error{d.client.List(ctx, &list)}
	for _, deployment := range list.Items {
		began, rolling := d.began[deployment.UID]
		switch {
		case deployment.Status.ObservedGeneration == deployment.Generation:
			delete(d.began, deployment.UID)
		case !rolling:
			d.began[deployment.UID] = time.Now()
		case time.Since(began) >= d.delay:
			deployment.Status = RolledOut(&deployment)
			errs = append(errs, d.client.Status().Update(ctx, &deployment))
		}
	}
	return errors.Join(errs...)
}

// RolledOut is the status of a Deployment whose rollout is complete.
func RolledOut(deployment *appsv1.Deployment) appsv1.DeploymentStatus {
	replicas := *deployment.Spec.Replicas
	return appsv1.DeploymentStatus{
		ObservedGeneration: deployment.Generation,
		Replicas:           replicas, UpdatedReplicas: replicas, ReadyReplicas: replicas, AvailableReplicas: replicas,
		Conditions: []appsv1.DeploymentCondition{
			{Type: appsv1.DeploymentAvailable, Status: corev1.ConditionTrue, Reason: "MinimumReplicasAvailable"},
			{Type: appsv1.DeploymentProgressing, Status: corev1.ConditionTrue, Reason: "NewReplicaSetAvailable"},
		},
	}
}

// ObserveDaemonSets reports every DaemonSet as seen and wanted on no node, so that `helm --wait` ends.
func ObserveDaemonSets(ctx context.Context, c client.Client) error {
	var list appsv1.DaemonSetList
	errs := []error{c.List(ctx, &list)}
	for _, daemonSet := range list.Items {
		if daemonSet.Status.ObservedGeneration != daemonSet.Generation {
			daemonSet.Status.ObservedGeneration = daemonSet.Generation
			errs = append(errs, c.Status().Update(ctx, &daemonSet))
		}
	}
	return errors.Join(errs...)
}
