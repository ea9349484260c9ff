package main

import (
	"errors"
	"fmt"
	"net/http"

	"github.com/google/go-containerregistry/pkg/authn"
	"github.com/google/go-containerregistry/pkg/name"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/empty"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/google/go-containerregistry/pkg/v1/remote"
	"github.com/google/go-containerregistry/pkg/v1/remote/transport"
)

func login() remote.Option { return remote.WithAuthFromKeychain(authn.DefaultKeychain) }

func push(tag name.Tag, inputs []string, overwrite bool) error {
	var index v1.ImageIndex = empty.Index
	for _, input := range inputs {
		image, err := pack(tag, input)
		if err != nil {
			return err
		}
		config, err := image.ConfigFile()
		if err != nil {
			return err
		}
		index = mutate.AppendManifests(index, mutate.IndexAddendum{Add: image, Descriptor: v1.Descriptor{Platform: config.Platform()}})
	}
	digest, err := index.Digest()
	if err != nil {
		return err
	}
	// The same digest is let through, so that a release that failed halfway can run again.
	if !overwrite {
		if err := refuseOther(tag, digest.String()); err != nil {
			return err
		}
	}
	if err := remote.WriteIndex(tag, index, login()); err != nil {
		return err
	}
	fmt.Printf("Pushed: %s@%s\n", tag, digest)
	return nil
}

// refuseOther fails if the registry has the tag with any other digest, or cannot tell.
func refuseOther(tag name.Tag, digest string) error {
	found, err := remote.Head(tag, login())
	if refusal, ok := errors.AsType[*transport.Error](err); ok && refusal.StatusCode == http.StatusNotFound {
		return nil
	}
	if err != nil {
		return fmt.Errorf("look for %s: %w", tag, err)
	}
	if found.Digest.String() != digest {
		return fmt.Errorf("%s exists already: raise the version (outside a release, OVERWRITE=1 replaces it)", tag)
	}
	return nil
}
