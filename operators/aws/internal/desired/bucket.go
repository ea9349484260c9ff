package desired

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"

	s3v1 "github.com/quintet-operators/quintet/operators/aws/api/s3/v1alpha1"
)

// BucketDocument is a part of a Bucket's spec, as JSON. S3 adds IDs, changes the case of
// the names of filter rules, and returns false or nothing as it likes. One that says nothing asks for the default.
func BucketDocument() Format {
	return Format{
		parse: func(value string) (string, error) {
			if document, _ := decode(value); isBlank(document) {
				return "", nil
			}
			return value, nil
		},
		same: func(wanted, actual string) bool {
			w, _ := decode(wanted)
			a, ok := decode(actual)
			return ok && sameInS3("", w, a)
		},
	}
}

func sameInS3(key string, wanted, actual any) bool {
	if isBlank(wanted) {
		return isBlank(actual) || key == "id"
	}
	switch w := wanted.(type) {
	case object:
		a, _ := actual.(object)
		w, a = withPrefixAsFilter(w), withPrefixAsFilter(a)
		names := slices.AppendSeq(slices.Collect(maps.Keys(w)), maps.Keys(a))
		return !slices.ContainsFunc(names, func(name string) bool { return !sameInS3(name, w[name], a[name]) })
	case []any:
		a, _ := actual.([]any)
		if key == "corsRules" { // the first that matches a request wins
			return slices.EqualFunc(w, a, func(w, a any) bool { return sameInS3("", w, a) })
		}
		return sameItems(w, a)
	case string:
		a, _ := actual.(string)
		return w == a || key == "name" && strings.EqualFold(w, a)
	}
	return wanted == actual
}

// withPrefixAsFilter rewrites a lifecycle rule of the older form.
func withPrefixAsFilter(rule object) object {
	if rule["status"] == nil || rule["prefix"] == nil || !isBlank(rule["filter"]) {
		return rule
	}
	rule = maps.Clone(rule)
	rule["filter"], rule["prefix"] = object{"prefix": rule["prefix"]}, nil
	return rule
}

// sameItems pairs the items in any order. Those that name an ID choose first.
func sameItems(wanted, actual []any) bool {
	hasID := func(item any) bool {
		members, _ := item.(object)
		return !isBlank(members["id"])
	}
	left := slices.Clone(actual)
	for _, named := range []bool{true, false} {
		for _, w := range wanted {
			if hasID(w) != named {
				continue
			}
			i := slices.IndexFunc(left, func(a any) bool { return sameInS3("", w, a) })
			if i < 0 {
				return false
			}
			left = slices.Delete(left, i, i+1)
		}
	}
	return len(left) == 0
}

// isBlank reports whether a JSON value holds nothing but nulls, zeros, false and empty strings.
func isBlank(value any) bool {
	switch v := value.(type) {
	case object:
		return isBlank(slices.Collect(maps.Values(v)))
	case []any:
		return !slices.ContainsFunc(v, func(item any) bool { return !isBlank(item) })
	}
	return value == nil || value == "" || value == false || value == 0.0
}

// IsDirectoryBucket goes by the suffix that S3 reserves for them.
func IsDirectoryBucket(name string) bool { return strings.HasSuffix(name, "--x-s3") }

// UnsupportedBucketFields names the fields that are set and that the operator does not act on.
// ACK copies a new bucket's state into the spec, and that does not count.
func UnsupportedBucketFields(s *s3v1.BucketSpec) (names []string) {
	config := s3v1.CreateBucketConfiguration{}
	if s.CreateBucketConfiguration != nil {
		config = *s.CreateBucketConfiguration
	}
	private := slices.Contains(strings.Split(s.ACL, "|"), "private")
	for _, field := range []struct {
		name      string
		value     any
		isDefault bool
	}{
		{"abac", s.ABAC, s.ABAC != nil && s.ABAC.Status == "Disabled"},
		{"accelerate", s.Accelerate, s.Accelerate != nil && s.Accelerate.Status == "Suspended"},
		{"acl", s.ACL, private},
		{"analytics", s.Analytics, false},
		{"createBucketConfiguration.bucket", config.Bucket, false},
		{"createBucketConfiguration.location", config.Location, false},
		{"grantFullControl", s.GrantFullControl, private},
		{"grantRead", s.GrantRead, false},
		{"grantReadACP", s.GrantReadACP, false},
		{"grantWrite", s.GrantWrite, false},
		{"grantWriteACP", s.GrantWriteACP, false},
		{"intelligentTiering", s.IntelligentTiering, false},
		{"inventory", s.Inventory, false},
		{"logging", s.Logging, false},
		{"metrics", s.Metrics, false},
		{"namespace", s.Namespace, false},
		{"objectLockConfiguration", s.ObjectLockConfiguration, false},
		{"objectLockEnabledForBucket", s.ObjectLockEnabledForBucket, false},
		{"replication", s.Replication, false},
		{"requestPayment", s.RequestPayment, s.RequestPayment != nil && s.RequestPayment.Payer == "BucketOwner"},
		{"website", s.Website, false},
	} {
		var value any
		text, _ := json.Marshal(field.value) // API types always encode
		if json.Unmarshal(text, &value) == nil && !isBlank(value) && !field.isDefault {
			names = append(names, "spec."+field.name)
		}
	}
	return names
}
