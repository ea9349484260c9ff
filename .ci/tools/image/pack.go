package main

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"encoding/pem"
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"strings"

	"github.com/google/go-containerregistry/pkg/name"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/empty"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/google/go-containerregistry/pkg/v1/tarball"
	"github.com/google/go-containerregistry/pkg/v1/types"
	"golang.org/x/crypto/x509roots/fallback/bundle"
)

// pack makes the image of one ARCH=BINARY. It holds no time and nothing else of this machine, so
// the same binary always gives the same digest.
func pack(tag name.Tag, input string) (v1.Image, error) {
	arch, file, ok := strings.Cut(input, "=")
	if !ok {
		return nil, fmt.Errorf("%q is not ARCH=BINARY", input)
	}
	binary, err := os.ReadFile(file)
	if err != nil {
		return nil, err
	}
	program := path.Base(tag.RepositoryStr())
	roots, rootsErr := layer("etc/ssl/certs/ca-certificates.crt", 0o644, publicRoots())
	code, codeErr := layer(program, 0o755, binary)
	if err := errors.Join(rootsErr, codeErr); err != nil {
		return nil, err
	}
	base := mutate.ConfigMediaType(mutate.MediaType(empty.Image, types.OCIManifestSchema1), types.OCIConfigJSON)
	base, err = mutate.ConfigFile(base, &v1.ConfigFile{
		OS: "linux", Architecture: arch, RootFS: v1.RootFS{Type: "layers"},
		Config: v1.Config{
			Entrypoint: []string{"/" + program},
			User:       "65532:65532", // a number, so that the kubelet can check runAsNonRoot
			Labels: map[string]string{
				"org.opencontainers.image.title":    program,
				"org.opencontainers.image.version":  tag.TagStr(),
				"org.opencontainers.image.source":   "https://github.com/quintet-operators/quintet",
				"org.opencontainers.image.licenses": "Apache-2.0",
			},
		},
	})
	if err != nil {
		return nil, err
	}
	return mutate.AppendLayers(base, roots, code)
}

// publicRoots is Mozilla's list at the version in go.mod. The machine's own bundle can hold private roots.
func publicRoots() []byte {
	var roots []byte
	for root := range bundle.Roots() {
		if root.Constraint == nil { // A PEM file cannot say that a root is only partly trusted.
			roots = append(roots, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: root.Certificate})...)
		}
	}
	return roots
}

// layer holds one file and the folders above it.
func layer(file string, mode int64, content []byte) (v1.Layer, error) {
	var archive bytes.Buffer
	writer := tar.NewWriter(&archive)
	var errs []error
	for i, char := range file {
		if char == '/' {
			errs = append(errs, writer.WriteHeader(&tar.Header{Typeflag: tar.TypeDir, Name: file[:i+1], Mode: 0o755}))
		}
	}
	errs = append(errs, writer.WriteHeader(&tar.Header{Name: file, Mode: mode, Size: int64(len(content))}))
	_, err := writer.Write(content)
	if err := errors.Join(append(errs, err, writer.Close())...); err != nil {
		return nil, err
	}
	open := func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(archive.Bytes())), nil }
	return tarball.LayerFromOpener(open, tarball.WithMediaType(types.OCILayer),
		tarball.WithCompressionLevel(gzip.DefaultCompression), tarball.WithCompressedCaching)
}

func save(tag name.Tag, file, input string) error {
	image, err := pack(tag, input)
	if err != nil {
		return err
	}
	digest, err := image.Digest()
	if err != nil {
		return err
	}
	partial := file + ".partial"
	if err := tarball.WriteToFile(partial, tag, image); err != nil {
		return err
	}
	fmt.Printf("%s: %s@%s\n", file, tag, digest)
	return os.Rename(partial, file)
}
