// Command image packs an operator's binary as a container image, with no container engine and no base image.
package main

import (
	"errors"
	"fmt"
	"os"

	"github.com/google/go-containerregistry/pkg/name"
)

const usage = `usage:
  image save TAG FILE ARCH=BINARY   write an archive that docker load, kind and ctr import accept
  image push TAG ARCH=BINARY...     push an index of those architectures
  image absent TAG                  fail if the registry has TAG
variables:
  OVERWRITE=1                       let a tag be replaced
  PLAIN_HTTP=1                      allow a registry without TLS`

func main() {
	if err := run(os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, "image:", err)
		os.Exit(1)
	}
}

func run(args []string) error {
	if len(args) < 2 {
		return errors.New(usage)
	}
	options := []name.Option{name.StrictValidation}
	if os.Getenv("PLAIN_HTTP") == "1" {
		options = append(options, name.Insecure)
	}
	tag, err := name.NewTag(args[1], options...)
	if err != nil {
		return err
	}
	overwrite := os.Getenv("OVERWRITE") == "1"
	switch command, rest := args[0], args[2:]; {
	case command == "save" && len(rest) == 2:
		return save(tag, rest[0], rest[1])
	case command == "push" && len(rest) > 0:
		return push(tag, rest, overwrite)
	case command == "absent" && overwrite:
		return nil
	case command == "absent":
		return refuseOther(tag, "")
	}
	return errors.New(usage)
}
