# Generated from charts/common by `make generate`. Do not edit.
# The dashboard's panels. In a query, SERIES selects this release and FAILED the calls that failed.
- title: Objects by state
  query: sum by (state) (max by (kind, object_namespace, state) (quintet_objects{SERIES}))
  legend: "{{state}}"
  unit: short
- title: Objects that are not Ready
  query: max by (kind, object_namespace, state) (quintet_objects{SERIES,state!="ready"}) > 0
  legend: "{{kind}} {{object_namespace}} {{state}}"
  unit: short
- title: Passes
  query: sum by (kind, result) (rate(quintet_reconcile_total{SERIES}[$__rate_interval]))
  legend: "{{kind}} {{result}}"
  unit: ops
- title: Duration of a pass, 95th percentile
  query: histogram_quantile(0.95, sum by (kind, le) (rate(quintet_reconcile_duration_seconds_bucket{SERIES}[$__rate_interval])))
  legend: "{{kind}}"
  unit: s
- title: Outside calls
  query: sum by (service, operation) (rate(quintet_remote_requests_total{SERIES}[$__rate_interval]))
  legend: "{{service}} {{operation}}"
  unit: reqps
- title: Outside calls that failed
  query: sum by (service, code) (rate(quintet_remote_requests_total{SERIES,FAILED}[$__rate_interval]))
  legend: "{{service}} {{code}}"
  unit: reqps
- title: Duration of an outside call, 95th percentile
  query: histogram_quantile(0.95, sum by (service, le) (rate(quintet_remote_request_duration_seconds_bucket{SERIES}[$__rate_interval])))
  legend: "{{service}}"
  unit: s
- title: Drift repaired in the last hour
  query: sum by (kind) (increase(quintet_drift_repairs_total{SERIES}[1h]))
  legend: "{{kind}}"
  unit: short
- title: Planned changes
  query: max by (kind) (quintet_planned_changes{SERIES})
  legend: "{{kind}}"
  unit: short
- title: Replicas by version
  query: count by (version, commit) (quintet_build_info{SERIES})
  legend: "{{version}} {{commit}}"
  unit: short
