package federation_test

import (
	"encoding/hex"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"google.golang.org/protobuf/encoding/protowire"

	"github.com/quintet-operators/quintet/operators/unleash/internal/federation"
)

func announcement() federation.Message {
	return federation.Message{
		Status: federation.Provisioned, Name: "a", URL: "https://a.test", AdminKey: "*:*.k",
		Namespaces: []string{"y", "x"}, Clusters: []string{"here"},
	}
}

func TestBytesHashAndNonceAreUpstreams(t *testing.T) {
	const captured = "080110011a0161220e68747470733a2f2f612e746573742a052a3a2a2e6b3201793201783a0468657265"
	m := announcement()
	assert.Equal(t, captured, hex.EncodeToString(m.Encode()))
	assert.Equal(t, int64(3411224602197773450), m.Hash())
	assert.Equal(t, "3bef29bb5486", m.SecretNonce())

	decoded, err := federation.Decode(m.Encode())
	require.NoError(t, err)
	assert.Equal(t, m, decoded)
}

func TestFieldsOfALaterVersionAreSkipped(t *testing.T) {
	data := protowire.AppendBytes(protowire.AppendTag(announcement().Encode(), 9, protowire.BytesType), []byte{0xff})
	data = protowire.AppendFixed64(protowire.AppendTag(data, 10, protowire.Fixed64Type), 7)
	decoded, err := federation.Decode(data)
	require.NoError(t, err)
	assert.Equal(t, announcement(), decoded)
}

func TestBadBytesAreAnError(t *testing.T) {
	for name, data := range map[string][]byte{
		"cut short":      announcement().Encode()[:12],
		"not UTF-8":      {0x1a, 0x01, 0xff},
		"field 0":        {0x00, 0x00},
		"a huge length":  {0x1a, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0x7f},
		"endless groups": slices.Repeat([]byte{0x0b}, 1<<20),
	} {
		_, err := federation.Decode(data)
		assert.Error(t, err, name)
	}
}

func TestWhatCanNeverWorkIsInvalid(t *testing.T) {
	require.NoError(t, announcement().Validate())
	for want, spoils := range map[string][]func(*federation.Message){
		"status": {func(m *federation.Message) { m.Status = 0 }, func(m *federation.Message) { m.Status = 3 }},
		"name": {
			func(m *federation.Message) { m.Name = "" },
			func(m *federation.Message) { m.Name = "../a" },
			func(m *federation.Message) { m.Name = strings.Repeat("a", 64) },
		},
		"secretNonce": {
			func(m *federation.Message) { m.Nonce = "admin-key" },
			func(m *federation.Message) { m.Nonce = strings.Repeat("a", 101) },
		},
		"token":      {func(m *federation.Message) { m.AdminKey = "" }, func(m *federation.Message) { m.AdminKey = " \n" }},
		"namespaces": {func(m *federation.Message) { m.Namespaces = make([]string, 1001) }},
		"https":      {func(m *federation.Message) { m.URL = "http://a.test" }, func(m *federation.Message) { m.URL = "https://" }},
	} {
		for _, spoil := range spoils {
			m := announcement()
			spoil(&m)
			assert.ErrorContains(t, m.Validate(), want)
		}
	}
}

func TestClustersDecideWhatAMessageMeans(t *testing.T) {
	for _, c := range []struct {
		sent     federation.Status
		clusters []string
		want     string
	}{
		{federation.Provisioned, []string{"there", " here "}, "provisioned"},
		{federation.Provisioned, []string{"there"}, "removed"},
		{federation.Provisioned, nil, "nothing"},
		{federation.Provisioned, []string{" "}, "nothing"},
		{federation.Provisioned, []string{"there", "HERE"}, "nothing"},
		{federation.Removed, []string{"there"}, "removed"},
		{federation.Removed, nil, "removed"},
	} {
		got := "nothing"
		if status, applies := (federation.Message{Status: c.sent, Clusters: c.clusters}).StatusIn("here"); applies {
			got = status.String()
		}
		assert.Equal(t, c.want, got, "%s for %q", c.sent, c.clusters)
	}
}

func TestOnlyTeamsNamespacesAreTargets(t *testing.T) {
	m := federation.Message{Namespaces: []string{" b ", "", "Not_Valid", "operator", "kube-system", "a", "b"}}
	assert.Equal(t, []string{"a", "b"}, m.Targets("operator"))
}

func TestNamespacesLeaveTheAudienceWithTheListOrTheURL(t *testing.T) {
	before := announcement().Audience()
	assert.Empty(t, before.Leaving(federation.Audience{URL: before.URL, Namespaces: []string{"x", "y", "z"}}))
	assert.Equal(t, []string{"y"}, before.Leaving(federation.Audience{URL: before.URL, Namespaces: []string{"x"}}))
	assert.Equal(t, []string{"x", "y"}, before.Leaving(federation.Audience{URL: "https://b.test", Namespaces: before.Namespaces}))
}

func TestAHugeMessageIsRefusedUndecoded(t *testing.T) {
	m := announcement()
	m.Clusters = make([]string, 1<<19)
	_, err := federation.Decode(m.Encode())
	assert.ErrorContains(t, err, "limit of 1 MiB")
}
