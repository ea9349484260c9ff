package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// value is one entry of charts/common/values.yaml.
type value struct {
	Key     string
	Default any
	Schema  object
	Charts  []string
	Doc     string
}

type (
	values []value
	object = map[string]any
)

func readValues(path string) (values, error) {
	content, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	decoder := yaml.NewDecoder(bytes.NewReader(content))
	decoder.KnownFields(true)
	var all values
	if err := decoder.Decode(&all); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	for _, v := range all {
		if v.Key == "" || v.Doc == "" || v.kind() == "" {
			return nil, fmt.Errorf("%s: %q needs a key, a default and a doc", path, v.Key)
		}
	}
	return all, nil
}

func (v value) kind() string {
	switch v.Default.(type) {
	case bool:
		return "boolean"
	case int:
		return "integer"
	case string:
		return "string"
	case []any:
		return "array"
	case object:
		return "object"
	}
	return ""
}

// split returns the keys above the value, and its own.
func (v value) split() (parents []string, name string) {
	path := strings.Split(v.Key, ".")
	return path[:len(path)-1], path[len(path)-1]
}

// of returns the values of one operator's chart.
func (all values) of(operator string) values {
	return slices.DeleteFunc(slices.Clone(all), func(v value) bool {
		return v.Charts != nil && !slices.Contains(v.Charts, operator)
	})
}

// defaults leaves out maps, so that a user can still remove one of their keys with null.
func (all values) defaults() object {
	root := object{}
	for _, v := range all {
		parents, name := v.split()
		parent := root
		for _, key := range parents {
			if parent[key] == nil {
				parent[key] = object{}
			}
			parent = parent[key].(object)
		}
		if v.kind() != "object" {
			parent[name] = v.Default
		}
	}
	return root
}

func closed(properties object) object {
	return object{"type": "object", "additionalProperties": false, "properties": properties}
}

func document(properties object) object {
	schema := closed(properties)
	schema["$schema"], schema["$comment"] = "http://json-schema.org/draft-07/schema#", notice
	return schema
}

func (all values) schema() object {
	root := object{}
	for _, v := range all {
		parents, name := v.split()
		properties := root
		for _, key := range parents {
			if properties[key] == nil {
				properties[key] = closed(object{})
			}
			properties = properties[key].(object)["properties"].(object)
		}
		leaf := object{"type": v.kind(), "description": v.Doc}
		maps.Copy(leaf, v.Schema)
		properties[name] = leaf
	}
	return document(root)
}

// umbrellaSchema repeats each sub-chart's top-level keys. Helm does not check a disabled sub-chart,
// so a misspelt "enabled" would otherwise install nothing and say nothing.
func (all values) umbrellaSchema(operators []string) object {
	root := object{"global": object{"type": "object"}}
	for _, operator := range operators {
		keys := object{}
		for key := range all.of(operator).schema()["properties"].(object) {
			keys[key] = true
		}
		keys["enabled"] = object{"type": "boolean"}
		chart := closed(keys)
		chart["required"] = []string{"enabled"} // Helm turns on a sub-chart whose condition is missing.
		root[operator+"-operator"] = chart
	}
	return document(root)
}

// The inputs were decoded from YAML with string keys, so encoding cannot fail.
func indented(v any) string {
	text, _ := json.MarshalIndent(v, "", "  ")
	return string(text) + "\n"
}

func compact(v any) string {
	text, _ := json.Marshal(v)
	return string(text)
}
