package desired

import (
	"bytes"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/x509"
	"encoding/json"
	"encoding/pem"
	"strings"
	"testing"
	"time"
	"unicode"

	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/quintet-operators/quintet/operators/bootc/api/v1alpha1"
)

// FuzzWindow checks that a window always has a next change, and stays as it is until then.
func FuzzWindow(f *testing.F) {
	const march2026 = 1774656000
	f.Add("22:00", "04:00", "Sat,sun", "Europe/Zurich", uint32(march2026))
	f.Add("02:00", "02:30", "Sun", "Europe/Zurich", uint32(march2026))
	f.Add("00:00", "00:00", "Fri", "Pacific/Apia", uint32(1325000000))
	f.Add("24:00", "1:5", "Someday", "../../etc/passwd", uint32(0))
	f.Fuzz(func(t *testing.T, start, end, days, zone string, unix uint32) {
		var c checker
		s := schedule{c.window("w", v1alpha1.Window{Start: start, End: end, Days: strings.Split(days, ","), TimeZone: zone})}
		if len(c.problems) > 0 {
			require.Regexp(t, `^spec\.w\.(start|end|days\[\d+\]|timeZone): `, c.problems[0])
			return
		}
		now := time.Unix(int64(unix), 0)
		open, next := s.at(now)
		require.True(t, next.After(now))
		for _, between := range []time.Time{now.Add(next.Sub(now) / 2), next.Add(-time.Second)} {
			still, _ := s.at(between)
			require.Equal(t, open, still, between)
		}
	})
}

// FuzzImageRef checks that a name reads the same when written out again, and cannot pass for an option of bootc.
func FuzzImageRef(f *testing.F) {
	for _, seed := range []string{"quay.io/team/os", "[::1]:5000/os:v1@sha256:" + strings.Repeat("ab", 32), "os", "--apply.io/os", "docker.io/library/os"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		ref, err := ParseRef(text)
		if err != nil {
			return
		}
		require.NotEqual(t, ref.Tag == "", ref.Digest == "")
		full := ref.Repository + ":" + ref.Tag
		if ref.Digest != "" {
			full = ref.Repository + "@" + ref.Digest
		}
		require.False(t, strings.HasPrefix(full, "-") || strings.ContainsFunc(full, unicode.IsSpace))
		require.Equal(t, ref.Digest, digestIn(full))
		again, err := ParseRef(full)
		require.NoError(t, err)
		require.Equal(t, ref, again)
	})
}

// FuzzShare compares a number or percentage of nodes with Kubernetes' own reading.
func FuzzShare(f *testing.F) {
	for _, seed := range []string{"25%", "100%", "101%", "0", "-1", "2147483647", "%"} {
		f.Add(seed, uint16(7))
	}
	f.Fuzz(func(t *testing.T, text string, members uint16) {
		var c checker
		value := intstr.FromString(text)
		got := c.share("maxUnavailable", &value)
		if len(c.problems) > 0 {
			require.Equal(t, 1, got.of(int(members)))
			return
		}
		value = intstr.Parse(text)
		want, err := intstr.GetScaledValueFromIntOrPercent(&value, int(members), true)
		require.NoError(t, err)
		require.Equal(t, want, got.of(int(members)))
	})
}

// FuzzSlot checks that any annotation holds the Node, that a damaged one never uncordons it, and that a slot survives being stored.
func FuzzSlot(f *testing.F) {
	for _, seed := range []string{`{"pool":"a","since":"2026-03-01T12:00:00+01:00","canary":true}`, `{"pool":7}`, "", "null", "{}"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		read := func(text string) *Slot {
			node := &corev1.Node{}
			node.Annotations = map[string]string{v1alpha1.SlotAnnotation: text}
			return Host{Node: node}.Slot()
		}
		slot := read(text)
		require.NotNil(t, slot)
		require.True(t, slot.Pool != "" || slot.WasCordoned)
		stored, err := json.Marshal(slot)
		require.NoError(t, err)
		again, err := json.Marshal(read(string(stored)))
		require.NoError(t, err)
		require.Equal(t, string(stored), string(again))
	})
}

// FuzzPublicKey checks that an accepted key is the one in the text, and that a refusal quotes nothing: it may be a private key.
func FuzzPublicKey(f *testing.F) {
	private, err := ecdsa.ParseRawPrivateKey(elliptic.P256(), bytes.Repeat([]byte{7}, 32))
	require.NoError(f, err)
	der, err := x509.MarshalPKIXPublicKey(&private.PublicKey)
	require.NoError(f, err)
	f.Add(" \n", "PUBLIC KEY", der)
	f.Add("hunter2\n", "PRIVATE KEY", []byte("hunter2"))
	f.Add(string(pem.EncodeToMemory(&pem.Block{Type: "PUBLIC KEY", Bytes: der})), "PUBLIC KEY", der)
	f.Fuzz(func(t *testing.T, before, kind string, der []byte) {
		key, err := parseKey(before + string(pem.EncodeToMemory(&pem.Block{Type: kind, Bytes: der})))
		if err != nil {
			require.NotContains(t, err.Error(), "hunter2")
			return
		}
		require.Equal(t, elliptic.P256(), key.Curve)
		if kind == "PUBLIC KEY" && strings.HasSuffix("\n"+before, "\n") {
			given, err := x509.ParsePKIXPublicKey(der)
			require.NoError(t, err)
			require.True(t, key.Equal(given))
		}
	})
}
