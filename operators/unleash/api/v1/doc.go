// Package v1 holds the kinds of the API group unleash.nais.io.
//
// +kubebuilder:object:generate=true
// +groupName=unleash.nais.io
package v1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// GroupVersion is the group and version of all kinds in this package.
var GroupVersion = schema.GroupVersion{Group: "unleash.nais.io", Version: "v1"}

// AddToScheme registers the kinds of this package.
func AddToScheme(scheme *runtime.Scheme) error {
	scheme.AddKnownTypes(GroupVersion,
		&Unleash{}, &UnleashList{},
		&RemoteUnleash{}, &RemoteUnleashList{},
		&ApiToken{}, &ApiTokenList{},
	)
	metav1.AddToGroupVersion(scheme, GroupVersion)
	return nil
}

// Finalizer holds an object of any of the three kinds until it is cleaned up.
const Finalizer = "unleash.nais.io/finalizer"

// Kinds that an ApiToken can refer to.
const (
	KindUnleash       = "Unleash"
	KindRemoteUnleash = "RemoteUnleash"
)

// Condition types, beside those that all Quintet operators share.
const (
	// ConditionReconciled is True when a server's children are applied and rolled out.
	ConditionReconciled = "Reconciled"
	// ConditionConnected follows the last call for a server's statistics.
	ConditionConnected = "Connected"
	// ConditionDegraded is True while a server's deletion has to wait.
	ConditionDegraded = "Degraded"
	// ConditionMonitored is False while a ServiceMonitor is wanted and its CRD is missing.
	ConditionMonitored = "Monitored"
	// ConditionFederated says whether an Unleash with federation enabled is announced.
	ConditionFederated = "Federated"
	// ConditionCreated is True once an ApiToken's Secret holds a token.
	ConditionCreated = "Created"
	// ConditionFailed is True while an ApiToken fails or waits.
	ConditionFailed = "Failed"
)

// Reasons of conditions, beside those that all Quintet operators share.
const (
	ReasonRollingOut       = "RollingOut"
	ReasonRolloutFailed    = "RolloutFailed"
	ReasonScaledToZero     = "ScaledToZero"
	ReasonUnauthorized     = "Unauthorized"
	ReasonUnreachable      = "Unreachable"
	ReasonFinalizing       = "Finalizing"
	ReasonCRDMissing       = "CRDMissing"
	ReasonFederationOff    = "FederationOff"
	ReasonPublishFailed    = "PublishFailed"
	ReasonSecretMissing    = "SecretMissing"
	ReasonSecretNotAllowed = "SecretNotAllowed"
	ReasonUnleashNotFound  = "UnleashNotFound"
	ReasonUnleashNotReady  = "UnleashNotReady"
	ReasonTokenRejected    = "TokenRejected"
	ReasonTokenUnverified  = "TokenUnverified"
	ReasonTokenOutdated    = "TokenOutdated"
	ReasonTokenNotRevoked  = "TokenNotRevoked"
)
