package desired_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	unleashv1 "github.com/quintet-operators/quintet/operators/unleash/api/v1"
	"github.com/quintet-operators/quintet/operators/unleash/internal/desired"
)

func token(projects ...string) *unleashv1.ApiToken {
	return &unleashv1.ApiToken{ObjectMeta: metav1.ObjectMeta{Namespace: "shop", Name: "web"}, Spec: unleashv1.ApiTokenSpec{
		UnleashInstance: unleashv1.InstanceReference{APIVersion: "unleash.nais.io/v1", Kind: "Unleash", Name: "flags"},
		SecretName:      "web", Type: "CLIENT", Environment: "development", Projects: projects,
	}}
}

// A change of this name would orphan every token whose Secret is lost.
func TestTokenNameNeverChanges(t *testing.T) {
	assert.Equal(t, "web-unleasherator-01ad7670", desired.TokenName(token(), "unleasherator", "here"))
}

func TestScopesCompareTypeWithoutCaseAndProjectsAsASet(t *testing.T) {
	scope := desired.ScopeOf(token("b", "a", "b"))
	assert.Equal(t, []string{"b", "a"}, scope.Projects)
	assert.Equal(t, []string{"*"}, desired.ScopeOf(token("a", "*")).Projects)

	assert.Empty(t, scope.Differences(desired.Scope{Type: "client", Environment: "development", Projects: []string{"a", "b"}}))
	assert.Equal(t, []string{"spec.type", "spec.environment", "spec.projects"},
		scope.Differences(desired.Scope{Type: "frontend", Environment: "Development", Projects: []string{"a"}}))
}

func TestInvalidTokenNamesItsField(t *testing.T) {
	require.NoError(t, desired.ValidateToken(token("default")))
	for field, spoil := range map[string]func(*unleashv1.ApiTokenSpec){
		"spec.unleashInstance.apiVersion": func(s *unleashv1.ApiTokenSpec) { s.UnleashInstance.APIVersion = "unleash.nais.io/v2" },
		"spec.unleashInstance.name":       func(s *unleashv1.ApiTokenSpec) { s.UnleashInstance.Name = "other/flags" },
		"spec.secretName":                 func(s *unleashv1.ApiTokenSpec) { s.SecretName = "" },
		"spec.environment":                func(s *unleashv1.ApiTokenSpec) { s.Environment = "" },
		"spec.projects":                   func(s *unleashv1.ApiTokenSpec) { s.Projects = nil },
	} {
		spoiled := token("default")
		spoil(&spoiled.Spec)
		assert.ErrorContains(t, desired.ValidateToken(spoiled), field)
	}
}

func TestIssuersAreTheNotedOnesOrElseTheSpecs(t *testing.T) {
	noted := token()
	assert.Equal(t, []desired.Instance{"Unleash/flags"}, desired.Issuers(noted))
	desired.NoteIssuers(noted, "Unleash/b", "RemoteUnleash/a", "Unleash/b", "Secret/c", "Unleash/../d")
	assert.Equal(t, []desired.Instance{"RemoteUnleash/a", "Unleash/b"}, desired.Issuers(noted))
}
