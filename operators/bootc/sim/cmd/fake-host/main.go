// Command fake-host runs a command on a simulated bootc host: fake-host URL COMMAND [ARGUMENT...]
//
// With --copy-to FILE it copies itself instead, which puts it on a node from an image that has no shell.
package main

import (
	"log"
	"os"

	"github.com/quintet-operators/quintet/operators/bootc/sim/fakehost"
)

func main() {
	if len(os.Args) != 3 || os.Args[1] != "--copy-to" {
		os.Exit(fakehost.Main(os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
	}
	if err := copyTo(os.Args[2]); err != nil {
		log.Fatal(err)
	}
}

func copyTo(file string) error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	program, err := os.ReadFile(self)
	if err != nil {
		return err
	}
	return os.WriteFile(file, program, 0o755)
}
