# `make help` lists the targets. ONLY=NAME narrows a target to one module.

SHELL := bash
.SHELLFLAGS := -euo pipefail -c
.DEFAULT_GOAL := help
.NOTPARALLEL:

ALL_OPERATORS := aws unleash linode cloudscale bootc
ALL_MODULES := shared $(ALL_OPERATORS) e2e
ifneq ($(filter-out $(ALL_MODULES),$(ONLY)),)
$(error ONLY=$(ONLY): choose from $(ALL_MODULES))
endif
MODULES := $(or $(ONLY),$(ALL_MODULES))
OPERATORS := $(filter $(ALL_OPERATORS),$(MODULES))
FOLDERS := $(foreach m,$(MODULES),$(if $(filter $m,$(ALL_OPERATORS)),operators/$m,$m))

# One set of build flags for everything, because each other set compiles every dependency again.
export CGO_ENABLED := 0
export GOFLAGS := $(sort $(GOFLAGS) -buildvcs=false -trimpath)
export AWS_EC2_METADATA_DISABLED := true

QUINTET_CACHE ?= $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/quintet
export QUINTET_CACHE := $(abspath $(QUINTET_CACHE))
export PATH := $(QUINTET_CACHE)/bin:$(PATH)

# each COMMAND runs it in every module that has Go code, one after another.
each = for folder in $(FOLDERS); do \
	if [[ -n $$(find $$folder -name '*.go' -print -quit) ]]; then echo "== $$folder"; (cd $$folder && $1); fi; done

.PHONY: help
help: ## List the targets
	@awk -F ':.*## ' '/^[a-z0-9-]+:.*## / {printf "  %-16s %s\n", $$1, $$2}' $(MAKEFILE_LIST)
	@echo; echo "ONLY=NAME narrows a target to one of: $(ALL_MODULES)"

.PHONY: tools
tools: ## Install etcd, kube-apiserver, kubectl, Helm, controller-gen and golangci-lint into the cache
	@.ci/install controller-gen etcd kube-apiserver kubectl helm golangci-lint

.PHONY: generate
generate: ## Write deep copies, CRDs and roles
	@.ci/install controller-gen
	@for name in $(filter-out e2e,$(MODULES)); do .ci/generate $$name; done

.PHONY: build
build: ## Build bin/NAME-operator
	@for name in $(OPERATORS); do .ci/build $$name bin; done

.PHONY: test
test: ## Run the tests, against a real API server and the simulators
	@.ci/install etcd kube-apiserver kubectl helm
	@$(call each,go test -timeout 30m ./...)

.PHONY: test-peers
test-peers: ## Run the tests against real peers: moto, Unleash and Cluster API
	@.ci/install etcd kube-apiserver kubectl helm
	@$(call each,if [[ -e test-peers.sh ]]; then bash test-peers.sh; fi && go test -timeout 30m -tags peers -run '^TestPeer' ./...)

.PHONY: lint
lint: ## Run golangci-lint
	@.ci/install golangci-lint
	@$(call each,golangci-lint run ./...)
