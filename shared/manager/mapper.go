package manager

import (
	"net/http"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client/apiutil"
)

const missingFor = 2 * time.Second

// patientMapper remembers for a moment that a kind is not served. controller-runtime's mapper asks
// the API server again at every use of such a kind, and holds up all other kinds meanwhile.
type patientMapper struct {
	meta.RESTMapper
	missing sync.Map // by GroupKind
}

type miss struct {
	at  time.Time
	err error
}

func newMapper(config *rest.Config, httpClient *http.Client) (meta.RESTMapper, error) {
	mapper, err := apiutil.NewDynamicRESTMapper(config, httpClient)
	return &patientMapper{RESTMapper: mapper}, err
}

func (m *patientMapper) RESTMapping(kind schema.GroupKind, versions ...string) (*meta.RESTMapping, error) {
	if last, ok := m.missing.Load(kind); ok && time.Since(last.(miss).at) < missingFor {
		return nil, last.(miss).err
	}
	mapping, err := m.RESTMapper.RESTMapping(kind, versions...)
	if meta.IsNoMatchError(err) {
		m.missing.Store(kind, miss{time.Now(), err})
	}
	return mapping, err
}
