package manager

import (
	"errors"
	"strings"
	"testing"

	"github.com/go-logr/logr"
	"github.com/stretchr/testify/assert"
)

func TestALibrarysErrorIsQuietOnlyOnceTheStopHasBegun(t *testing.T) {
	var out strings.Builder
	stopping := make(chan struct{})
	log := logr.FromSlogHandler(calmWhenStopping{newLogHandler(&out, "info", "json"), stopping}).WithValues("type", "Queue")
	log.Error(errors.New("refused"), "cannot watch")
	close(stopping)
	log.Error(errors.New("canceled"), "cannot watch")
	assert.Regexp(t, `^\{"time":"[^"]+","level":"error","msg":"cannot watch","type":"Queue","err":"refused"\}\n$`, out.String())
}
