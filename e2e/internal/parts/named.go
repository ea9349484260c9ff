package parts

import (
	"fmt"
	"slices"
	"strings"

	"github.com/quintet-operators/quintet/e2e/internal/rig"
)

// Named returns new parts for the given operators, or for all if none is given.
func Named(names ...string) ([]rig.Part, error) {
	var known []string
	var chosen []rig.Part
	for _, part := range All() {
		known = append(known, part.Name())
		if len(names) == 0 || slices.Contains(names, part.Name()) {
			chosen = append(chosen, part)
		}
	}
	for _, name := range names {
		if !slices.Contains(known, name) {
			return nil, fmt.Errorf("no operator is called %q: choose from %s", name, strings.Join(known, ", "))
		}
	}
	return chosen, nil
}
