package charts

import (
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func script(t *testing.T, dir, name, body string) {
	require.NoError(t, os.Chmod(write(t, filepath.Join(dir, name), "#!/bin/sh\n"+body+"\n"), 0o755))
}

// bareMachine leaves on PATH only the system's programs and a micromamba that installs a stand-in for Helm.
func bareMachine(t *testing.T) (path, cache string) {
	path, cache = t.TempDir(), t.TempDir()
	for _, system := range []string{"/usr/bin/helm", "/bin/helm"} {
		if _, err := os.Stat(system); err == nil {
			t.Skip("this machine has a Helm that the test cannot hide")
		}
	}
	script(t, path, "micromamba", `while [ "$1" != -p ]; do shift; done
mkdir -p "$2/bin" && printf '#!/bin/sh\necho v4.2.0+installed\n' >"$2/bin/helm" && chmod +x "$2/bin/helm"`)
	t.Setenv("PATH", path+":/usr/bin:/bin")
	t.Setenv("QUINTET_CACHE", cache)
	t.Setenv("KUBEBUILDER_ASSETS", "")
	return path, cache
}

func TestAProgramComesFromTheFirstPlaceWithARecentOne(t *testing.T) {
	path, cache := bareMachine(t)
	chosen := func() string {
		run(t, root, ".ci/install", "helm")
		return strings.TrimSpace(run(t, "", filepath.Join(cache, "bin/helm")))
	}

	script(t, path, "helm", "echo v3.19.0+old")
	assert.Equal(t, "v4.2.0+installed", chosen())

	script(t, path, "helm", "echo v4.10.1+path")
	assert.Equal(t, "v4.10.1+path", chosen())

	assets := t.TempDir()
	script(t, assets, "helm", "echo v4.0.0+assets")
	t.Setenv("KUBEBUILDER_ASSETS", assets)
	assert.Equal(t, "v4.0.0+assets", chosen())

	script(t, assets, "helm", "exit 1")
	script(t, path, "helm", "exit 1")
	script(t, path, "micromamba", "exit 1")
	assert.Equal(t, "v4.2.0+installed", chosen(), "the earlier install serves again")
}

func TestInstallsAtTheSameTimeAllSucceed(t *testing.T) {
	_, cache := bareMachine(t)
	var installs sync.WaitGroup
	for range 4 {
		installs.Go(func() {
			_, err := command(root, ".ci/install", "helm")
			assert.NoError(t, err)
		})
	}
	installs.Wait()
	assert.Contains(t, run(t, "", filepath.Join(cache, "bin/helm")), "installed")
}

func TestFailedInstallSaysSoAndLeavesNoProgram(t *testing.T) {
	path, cache := bareMachine(t)
	script(t, path, "micromamba", "exit 1")
	_, err := command(root, ".ci/install", "helm")
	assert.ErrorContains(t, err, "could not install kubernetes-helm")
	assert.NoFileExists(t, filepath.Join(cache, "bin/helm"))
}
