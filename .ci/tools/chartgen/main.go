// Command chartgen writes the parts of each chart that come from charts/common, and docs/values.md.
//
// Templates are copied because a library chart would not do: template names are global in Helm, so
// in an umbrella one version of the library would silently serve every sub-chart.
package main

import (
	"bytes"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"strings"
)

const (
	notice         = "Generated from charts/common by `make generate`. Do not edit."
	templateNotice = "{{- /* " + notice + " */ -}}\n"
)

// files maps a path in the repository to its content.
type files map[string]string

func main() {
	if len(os.Args) < 3 {
		fmt.Fprintln(os.Stderr, "usage: chartgen ROOT OPERATOR...")
		os.Exit(2)
	}
	if err := run(os.Args[1], os.Args[2:]); err != nil {
		fmt.Fprintln(os.Stderr, "chartgen:", err)
		os.Exit(1)
	}
}

func run(root string, operators []string) error {
	if err := os.Chdir(root); err != nil {
		return err
	}
	all, err := readValues("charts/common/values.yaml")
	if err != nil {
		return err
	}
	out := files{
		"docs/values.md":                    all.manual(operators),
		"charts/quintet/values.yaml":        umbrellaValues(operators),
		"charts/quintet/values.schema.json": indented(all.umbrellaSchema(operators)),
	}
	for _, operator := range operators {
		chart, err := chartFiles(operator, all.of(operator))
		if err != nil {
			return err
		}
		maps.Copy(out, chart)
	}
	if err := removeOldCopies(out); err != nil {
		return err
	}
	return write(out)
}

func chartFiles(operator string, own values) (files, error) {
	chart := files{
		"values.yaml":             own.commented(),
		"values.schema.json":      indented(own.schema()),
		"templates/_defaults.tpl": templateNotice + `{{- define "NAME-operator.defaults" -}}` + "\n" + indented(own.defaults()) + "{{- end -}}\n",
	}
	templates, err := filepath.Glob("charts/common/templates/*")
	if err != nil {
		return nil, err
	}
	for _, path := range append(templates, "charts/common/panels.yaml") {
		content, err := os.ReadFile(path)
		if err != nil {
			return nil, err
		}
		name, header := strings.TrimPrefix(path, "charts/common/"), "# "+notice+"\n"
		if filepath.Dir(name) == "templates" {
			header = templateNotice
		}
		chart[name] = header + string(content)
	}
	placeholder := regexp.MustCompile(`\bNAME\b`)
	out := files{}
	for name, content := range chart {
		out[filepath.Join("charts", operator+"-operator", name)] = placeholder.ReplaceAllString(content, operator)
	}
	return out, nil
}

// removeOldCopies deletes the copies of templates that charts/common no longer has.
func removeOldCopies(wanted files) error {
	paths, err := filepath.Glob("charts/*-operator/templates/*")
	if err != nil {
		return err
	}
	for _, path := range paths {
		content, err := os.ReadFile(path)
		if _, ok := wanted[path]; err == nil && !ok && bytes.HasPrefix(content, []byte(templateNotice)) {
			err = os.Remove(path)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func write(out files) error {
	for path, content := range out {
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			return err
		}
		if err := os.WriteFile(path, []byte(content), 0o644); err != nil {
			return err
		}
	}
	return nil
}
