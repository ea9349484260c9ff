package bench

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"strings"
)

// Leases are left out, since their cost does not depend on the objects.
const auditPolicy = `apiVersion: audit.k8s.io/v1
kind: Policy
omitStages: [RequestReceived, ResponseStarted]
omitManagedFields: true
rules:
- {level: None, users: ["system:apiserver"]}
- {level: None, resources: [{group: coordination.k8s.io}]}
- {level: Request, verbs: [create, update, patch, delete]}
- {level: Metadata, verbs: [get, list], userGroups: ["system:serviceaccounts"]}
`

// auditLog is the API server's own record of requests, so the operator is not asked what it did.
type auditLog struct {
	path   string
	offset int64
}

// request is one line of the log.
type request struct {
	Verb, RequestURI string
	User             struct{ Username string }
	ObjectRef        struct{ Resource, Namespace, Name string }
	ResponseStatus   struct{ Code int }
	RequestObject    json.RawMessage
}

func (r request) byOperator() bool {
	return strings.HasPrefix(r.User.Username, "system:serviceaccount:")
}
func (r request) isRead() bool { return r.Verb == "get" || r.Verb == "list" }

// newAuditLog also returns the API server's flags for it.
func newAuditLog(dir string) (*auditLog, map[string]string, error) {
	log, policy := &auditLog{path: filepath.Join(dir, "audit.log")}, filepath.Join(dir, "audit-policy.yaml")
	flags := map[string]string{"audit-policy-file": policy, "audit-log-path": log.path, "audit-log-maxsize": "100000"}
	return log, flags, os.WriteFile(policy, []byte(auditPolicy), 0o600)
}

// take returns the requests since the last take.
func (l *auditLog) take() ([]request, error) {
	file, err := os.Open(l.path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	content, err := io.ReadAll(io.NewSectionReader(file, l.offset, math.MaxInt64-l.offset))
	if err != nil {
		return nil, err
	}
	content = content[:bytes.LastIndexByte(content, '\n')+1]
	l.offset += int64(len(content))
	var requests []request
	for line := range bytes.Lines(content) {
		var r request
		if err := json.Unmarshal(line, &r); err != nil {
			return nil, fmt.Errorf("read the audit log: %w", err)
		}
		requests = append(requests, r)
	}
	return requests, nil
}
