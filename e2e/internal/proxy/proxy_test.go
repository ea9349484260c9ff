package proxy_test

import (
	"crypto/tls"
	"crypto/x509"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/quintet-operators/quintet/e2e/internal/proxy"
)

func start(t *testing.T) (*proxy.Proxy, *http.Client) {
	p, err := proxy.New()
	require.NoError(t, err)
	server := httptest.NewServer(p)
	t.Cleanup(server.Close)
	address, err := url.Parse(server.URL)
	require.NoError(t, err)
	roots := x509.NewCertPool()
	require.True(t, roots.AppendCertsFromPEM(p.Certificate()))
	transport := &http.Transport{Proxy: http.ProxyURL(address), TLSClientConfig: &tls.Config{RootCAs: roots}}
	t.Cleanup(transport.CloseIdleConnections)
	return p, &http.Client{Transport: transport}
}

func echo(name string) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { _, _ = io.WriteString(w, name+" "+r.RequestURI) })
}

func get(t *testing.T, c *http.Client, address string) (int, string) {
	response, err := c.Get(address)
	require.NoError(t, err)
	body, err := io.ReadAll(response.Body)
	require.NoError(t, err)
	require.NoError(t, response.Body.Close())
	return response.StatusCode, string(body)
}

func TestNamedHostsReachTheirSimulators(t *testing.T) {
	p, c := start(t)
	p.Route("Flags.test", echo("flags"))
	p.Route("*.cloud.test", echo("cloud"))
	p.Route("192.0.2.1:443", echo("address"))
	for address, want := range map[string]string{
		"http://flags.test/a?b=c":       "flags /a?b=c",
		"https://flags.test:8443/a%2Fb": "flags /a%2Fb",
		"https://sqs.eu.cloud.test/":    "cloud /",
		"https://192.0.2.1/":            "address /",
	} {
		_, body := get(t, c, address)
		assert.Equal(t, want, body)
	}
	assert.Empty(t, p.Refused())
}

func TestOtherHostsAreRefusedWithoutAConnection(t *testing.T) {
	p, c := start(t)
	listening := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("the proxy dialled") }))
	defer listening.Close()
	code, _ := get(t, c, listening.URL)
	assert.Equal(t, http.StatusBadGateway, code)

	p.Route("*.cloud.test", echo("cloud"))
	_, err := c.Get("https://notcloud.test/")
	require.ErrorContains(t, err, "Bad Gateway")
	assert.Equal(t, []string{"127.0.0.1", "notcloud.test"}, p.Refused())
}

func TestEndedRouteIsRefusedOnAnOpenConnection(t *testing.T) {
	p, c := start(t)
	p.Route("flags.test", echo("flags"))
	code, _ := get(t, c, "https://flags.test/")
	require.Equal(t, http.StatusOK, code)
	p.Route("flags.test", nil)
	code, _ = get(t, c, "https://flags.test/")
	assert.Equal(t, http.StatusBadGateway, code)
}
