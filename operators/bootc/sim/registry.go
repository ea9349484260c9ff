// Package sim stands in for what the bootc operator cannot have in a test: an OCI registry,
// bootc hosts and their kubelets. Nothing in it runs a command on this machine.
package sim

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"

	"github.com/google/go-containerregistry/pkg/registry"
)

const (
	manifestType = "application/vnd.oci.image.manifest.v1+json"
	indexType    = "application/vnd.oci.image.index.v1+json"
	configType   = "application/vnd.oci.image.config.v1+json"
)

// Fault is the harm that an image does to a host that boots it.
type Fault string

// The faults. An image with none is good.
const (
	// NeverBoots leaves the host down for ever.
	NeverBoots Fault = "NeverBoots"
	// FailsToFinalize brings the host back on its old image.
	FailsToFinalize Fault = "FailsToFinalize"
	// BreaksNetwork boots, and the agent runs, but the Node never turns Ready.
	BreaksNetwork Fault = "BreaksNetwork"
)

// Image describes an OS image.
type Image struct {
	Version string
	// Architectures makes the image an index with a manifest for each. With none it is one amd64 manifest.
	Architectures []string
	// SameKernel lets a host switch to it by a soft reboot.
	SameKernel bool
	Fault      Fault
}

// content is what a host gets by pulling a digest.
type content struct {
	Image
	platforms map[string]string // architecture to manifest digest
}

// Registry is an OCI registry that answers for any host name.
type Registry struct {
	store http.Handler

	mu       sync.Mutex
	images   map[string]content // by digest
	login    *login
	failure  int
	requests []string
}

type login struct{ user, password string }

// token is the bearer token that the login earns.
func (l login) token() string { return digestOf([]byte(l.user + ":" + l.password))[len("sha256:"):] }

// NewRegistry returns an empty registry that anyone may read.
func NewRegistry() *Registry {
	return &Registry{
		store:  registry.New(registry.Logger(log.New(io.Discard, "", 0)), registry.WithReferrersSupport(true)),
		images: map[string]content{},
	}
}

// RequireLogin admits only these credentials from now on, through a token exchange.
func (r *Registry) RequireLogin(user, password string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.login = &login{user, password}
}

// Fail answers every request and pull with an HTTP status. 0 ends the failure.
func (r *Registry) Fail(status int) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.failure = status
}

// Requests returns the method and path of every request so far.
func (r *Registry) Requests() []string {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Clone(r.requests)
}

func (r *Registry) ServeHTTP(w http.ResponseWriter, req *http.Request) {
	r.mu.Lock()
	r.requests = append(r.requests, req.Method+" "+req.URL.Path)
	login, failure := r.login, r.failure
	r.mu.Unlock()

	switch {
	case failure != 0:
		refuse(w, failure, "UNAVAILABLE", "the registry is failing")
	case login != nil && req.URL.Path == "/token":
		issueToken(w, req, *login)
	case login != nil && req.Header.Get("Authorization") != "Bearer "+login.token():
		w.Header().Set("WWW-Authenticate", fmt.Sprintf(`Bearer realm="%s://%s/token",service="sim"`, schemeOf(req), req.Host))
		refuse(w, http.StatusUnauthorized, "UNAUTHORIZED", "authentication required")
	default:
		r.store.ServeHTTP(w, req)
	}
}

func schemeOf(req *http.Request) string {
	if req.TLS != nil || req.URL.Scheme == "https" {
		return "https"
	}
	return "http"
}

func issueToken(w http.ResponseWriter, req *http.Request, want login) {
	user, password, _ := req.BasicAuth()
	if (login{user, password}) != want {
		// Echoing the password lets a test see whether a client passes it on.
		refuse(w, http.StatusUnauthorized, "UNAUTHORIZED", fmt.Sprintf("wrong login %s:%s", user, password))
		return
	}
	_, _ = w.Write(encode(object{"token": want.token()}))
}

func refuse(w http.ResponseWriter, status int, code, message string) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_, _ = w.Write(encode(object{"errors": []object{{"code": code, "message": message}}}))
}

// Push stores an image under a tag and returns its digest. The repository has no host, as in "team/os".
func (r *Registry) Push(repository, tag string, image Image) string {
	if len(image.Architectures) == 0 {
		return r.pushPlatform(repository, tag, image, "amd64").Digest
	}
	platforms := map[string]string{}
	var manifests []descriptor
	// Build tools list attestations in an index as the platform unknown/unknown.
	for _, arch := range append([]string{"unknown"}, image.Architectures...) {
		manifest := r.pushPlatform(repository, "", image, arch)
		manifest.Platform = object{"os": "linux", "architecture": arch}
		if arch == "unknown" {
			manifest.Platform["os"] = "unknown"
		}
		platforms[arch] = manifest.Digest
		manifests = append(manifests, manifest)
	}
	index := r.putManifest(repository, tag, indexType, object{"manifests": manifests})
	r.remember(index.Digest, content{image, platforms})
	return index.Digest
}

// Assume lets hosts pull a digest that the registry's API does not know, as from a mirror.
func (r *Registry) Assume(digest string, image Image) {
	r.remember(digest, content{image, map[string]string{"amd64": digest}})
}

func (r *Registry) pushPlatform(repository, tag string, image Image, arch string) descriptor {
	labels := object{"containers.bootc": "1", "org.opencontainers.image.version": image.Version, "fault": image.Fault}
	config := r.putBlob(repository, configType, encode(object{
		"os": "linux", "architecture": arch, "config": object{"Labels": labels},
		"rootfs": object{"type": "layers", "diff_ids": []string{}},
	}))
	manifest := r.putManifest(repository, tag, manifestType, object{"config": config, "layers": []descriptor{}})
	r.remember(manifest.Digest, content{image, map[string]string{arch: manifest.Digest}})
	return manifest
}

func (r *Registry) remember(digest string, c content) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.images[digest] = c
}

// pull is a host's download, with the auth file that the host holds.
func (r *Registry) pull(ref, arch string, authFile []byte) (Deployment, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.failure != 0 {
		return Deployment{}, fmt.Errorf("reading manifest: unexpected HTTP status %d", r.failure)
	}
	host, _, _ := strings.Cut(ref, "/")
	if offered := loginFor(host, authFile); r.login != nil && offered != *r.login {
		return Deployment{}, fmt.Errorf("unauthorized: wrong login %s:%s", offered.user, offered.password)
	}
	return r.deployment(ref, arch)
}

func (r *Registry) deployment(ref, arch string) (Deployment, error) {
	_, digest, _ := strings.Cut(ref, "@")
	c, found := r.images[digest]
	if !found {
		return Deployment{}, fmt.Errorf("reading manifest of %s: manifest unknown", ref)
	}
	if c.platforms[arch] == "" {
		return Deployment{}, fmt.Errorf("no image found in %s for architecture %s", ref, arch)
	}
	return Deployment{Ref: ref, Digest: c.platforms[arch], Image: c.Image}, nil
}

func loginFor(host string, authFile []byte) login {
	var file struct {
		Auths map[string]struct{ Auth []byte }
	}
	_ = json.Unmarshal(authFile, &file) // an unreadable file is no login
	user, password, _ := strings.Cut(string(file.Auths[host].Auth), ":")
	return login{user, password}
}

// DockerConfig returns the content of a pull secret.
func DockerConfig(host, user, password string) []byte {
	return encode(object{"auths": object{host: object{"auth": []byte(user + ":" + password)}}})
}

type object = map[string]any

type descriptor struct {
	MediaType   string `json:"mediaType"`
	Digest      string `json:"digest"`
	Size        int    `json:"size"`
	Platform    object `json:"platform,omitempty"`
	Annotations object `json:"annotations,omitempty"`
}

func (r *Registry) putBlob(repository, mediaType string, body []byte) descriptor {
	d := descriptor{MediaType: mediaType, Digest: digestOf(body), Size: len(body)}
	r.write(http.MethodPost, "/v2/"+repository+"/blobs/uploads/?digest="+d.Digest, mediaType, body)
	return d
}

// putManifest stores a manifest under a tag or, with none, under its digest.
func (r *Registry) putManifest(repository, tag, mediaType string, fields object) descriptor {
	fields["schemaVersion"], fields["mediaType"] = 2, mediaType
	body := encode(fields)
	d := descriptor{MediaType: mediaType, Digest: digestOf(body), Size: len(body)}
	if tag == "" {
		tag = d.Digest
	}
	r.write(http.MethodPut, "/v2/"+repository+"/manifests/"+tag, mediaType, body)
	return d
}

func (r *Registry) write(method, path, mediaType string, body []byte) {
	req := httptest.NewRequest(method, path, bytes.NewReader(body))
	req.Header.Set("Content-Type", mediaType)
	reply := httptest.NewRecorder()
	r.store.ServeHTTP(reply, req)
	if reply.Code != http.StatusCreated {
		panic(fmt.Sprintf("sim: %s %s: %d %s", method, path, reply.Code, reply.Body))
	}
}

func digestOf(body []byte) string { return fmt.Sprintf("sha256:%x", sha256.Sum256(body)) }

func encode(v any) []byte {
	body, err := json.Marshal(v)
	if err != nil {
		panic(err) // only the simulator's own plain values come here
	}
	return body
}
