module github.com/quintet-operators/quintet/.ci/tools/chartgen

go 1.26.8

require go.yaml.in/yaml/v3 v3.0.6
