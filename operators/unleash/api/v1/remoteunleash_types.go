package v1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/quintet-operators/quintet/shared/status"
)

// RemoteUnleash is a feature-flag server that runs elsewhere. ApiTokens in its namespace can refer to it.
//
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:resource:path=remoteunleashes,categories=quintet
// +kubebuilder:printcolumn:name="URL",type=string,JSONPath=`.spec.unleashInstance.url`
// +kubebuilder:printcolumn:name="Version",type=string,JSONPath=`.status.version`
// +kubebuilder:printcolumn:name="Reconciled",type=boolean,JSONPath=`.status.reconciled`
// +kubebuilder:printcolumn:name="Connected",type=boolean,JSONPath=`.status.connected`
// +kubebuilder:printcolumn:name="Ready",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].status`
// +kubebuilder:printcolumn:name="Reason",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].reason`
// +kubebuilder:printcolumn:name="Message",type=string,priority=1,JSONPath=`.status.conditions[?(@.type=="Ready")].message`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
type RemoteUnleash struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// Spec says where the server is and how to log in.
	// +optional
	Spec RemoteUnleashSpec `json:"spec,omitzero"`

	// Status is what the operator last saw.
	// +kubebuilder:default={observedGeneration:-1}
	// +optional
	Status ServerStatus `json:"status,omitzero"`
}

// RemoteUnleashSpec says where a server is and how to log in.
type RemoteUnleashSpec struct {
	// Server is the server to use.
	// +required
	Server RemoteServer `json:"unleashInstance"`

	// AdminSecret holds an admin token of that server.
	// +required
	AdminSecret AdminSecretReference `json:"adminSecret"`
}

// RemoteServer is the address of a server.
type RemoteServer struct {
	// URL is the server's address, with its base path if it has one, and without /api.
	// +kubebuilder:validation:Pattern=`^https?://`
	// +required
	URL string `json:"url"`
}

// AdminSecretReference names a key of a Secret. If the Secret has a key named url, it must equal the server's URL.
type AdminSecretReference struct {
	// Name is the name of the Secret.
	// +kubebuilder:validation:Pattern=`^unleasherator-.+$`
	// +required
	Name string `json:"name"`

	// Key is the key that holds the token.
	// +kubebuilder:default=token
	// +optional
	Key string `json:"key,omitempty"`

	// Namespace is this object's namespace, the default, or the operator's. A Secret in the operator's
	// namespace needs the annotation unleash.nais.io/authorized-namespace with this object's namespace.
	// +optional
	Namespace string `json:"namespace,omitempty"`
}

// GetConditions returns the conditions of the status.
func (r *RemoteUnleash) GetConditions() []metav1.Condition { return r.Status.Conditions }

// SetConditions replaces the conditions of the status.
func (r *RemoteUnleash) SetConditions(conditions []metav1.Condition) {
	r.Status.Conditions = conditions
}

// Common returns the status fields that all Quintet kinds share.
func (r *RemoteUnleash) Common() *status.Common { return &r.Status.Common }

// Server returns the status fields that both kinds of server share.
func (r *RemoteUnleash) Server() *ServerStatus { return &r.Status }

// RemoteUnleashList is a list of RemoteUnleash objects.
//
// +kubebuilder:object:root=true
type RemoteUnleashList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`
	Items           []RemoteUnleash `json:"items"`
}
