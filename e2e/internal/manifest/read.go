package manifest

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/json"
	"sigs.k8s.io/yaml"
)

const (
	maxFileSize = 10 << 20
	// Each bad document costs a pass over the lines before it.
	maxBadDocuments = 100
)

// Refusal is a document or object that could not be used, and why.
type Refusal struct{ What, Why string }

// Read reads YAML or JSON files, and those directly in a folder. A bad document is refused and the
// others are kept. Of two objects with one name the later stays, as with kubectl apply.
func Read(paths ...string) (*Set, error) {
	set := &Set{read: map[string]*unstructured.Unstructured{}}
	for _, path := range paths {
		files, err := expand(path)
		if err != nil {
			return nil, err
		}
		for _, file := range files {
			content, err := readText(file)
			if err != nil {
				return nil, err
			}
			set.parse(file, content)
		}
	}
	return set, nil
}

func expand(path string) ([]string, error) {
	if info, err := os.Stat(path); err != nil || !info.IsDir() {
		return []string{path}, nil
	}
	entries, err := os.ReadDir(path)
	var files []string
	for _, entry := range entries {
		if !entry.IsDir() && slices.Contains([]string{".yaml", ".yml", ".json"}, filepath.Ext(entry.Name())) {
			files = append(files, filepath.Join(path, entry.Name()))
		}
	}
	return files, err
}

// readText returns a file as UTF-8 with Unix line ends. A byte-order mark may also announce UTF-16.
func readText(path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer func() { _ = file.Close() }()
	content, err := io.ReadAll(io.LimitReader(file, maxFileSize+1))
	if err != nil {
		return "", err
	}
	if len(content) > maxFileSize {
		return "", fmt.Errorf("%s is larger than %d MiB", path, maxFileSize>>20)
	}
	if content, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), content); err != nil {
		return "", fmt.Errorf("read %s: %w", path, err)
	}
	return string(bytes.ReplaceAll(content, []byte("\r\n"), []byte("\n"))), nil
}

var documentStart = regexp.MustCompile(`(?m)^---([ \t]+#.*|[ \t]*)$`)

func (s *Set) parse(file, content string) {
	line, bad := 1, 0
	for _, document := range documentStart.Split(content, -1) {
		objects, err := decode(document)
		if err != nil {
			if bad++; bad > maxBadDocuments {
				s.Refuse(fmt.Sprintf("%s:%d", file, line), fmt.Sprintf("the rest is not read: the file has more than the limit of %d bad documents", maxBadDocuments))
				return
			}
			// With the earlier lines blanked, the parser counts lines as the user's editor does.
			_, err = decode(strings.Repeat("\n", line-1) + document)
			first := line + len(document) - len(strings.TrimLeft(document, "\n"))
			s.Refuse(fmt.Sprintf("%s:%d", file, first), strings.Join(strings.Fields(err.Error()), " "))
		}
		for _, object := range objects {
			s.put(object)
		}
		line += strings.Count(document, "\n")
	}
}

func (s *Set) put(object *unstructured.Unstructured) {
	key := object.GroupVersionKind().Group + " " + Name(object)
	if earlier := s.read[key]; earlier != nil {
		s.Skipped = append(s.Skipped, Refusal{Name(earlier), "a later document has the same name"})
		*earlier = *object
		return
	}
	s.Objects, s.read[key] = append(s.Objects, object), object
}

func decode(document string) ([]*unstructured.Unstructured, error) {
	encoded, err := yaml.YAMLToJSONStrict([]byte(document))
	if err != nil {
		return nil, err
	}
	var value any
	if err := json.Unmarshal(encoded, &value); err != nil || value == nil {
		return nil, err
	}
	return objectsIn(value)
}

func objectsIn(value any) ([]*unstructured.Unstructured, error) {
	fields, ok := value.(map[string]any)
	if !ok {
		return nil, errors.New("this is not a Kubernetes object")
	}
	object := &unstructured.Unstructured{Object: fields}
	if items, ok := fields["items"].([]any); ok && strings.HasSuffix(object.GetKind(), "List") {
		var objects []*unstructured.Unstructured
		for i, item := range items {
			found, err := objectsIn(item)
			if err != nil {
				return nil, fmt.Errorf("items[%d]: %w", i, err)
			}
			objects = append(objects, found...)
		}
		return objects, nil
	}
	for _, path := range [][]string{{"apiVersion"}, {"kind"}, {"metadata", "name"}} {
		if Text(object, path...) == "" {
			return nil, fmt.Errorf("%s is missing or is not a string", strings.Join(path, "."))
		}
	}
	if object.GroupVersionKind().Empty() {
		return nil, fmt.Errorf("apiVersion %q is not GROUP/VERSION", object.GetAPIVersion())
	}
	return []*unstructured.Unstructured{object}, nil
}
