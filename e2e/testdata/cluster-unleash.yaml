# For a cluster with nodes, where no Unleash image can be pulled: the instance has no replicas,
# and the token comes from a simulated server.
apiVersion: unleash.nais.io/v1
kind: Unleash
metadata:
  name: dormant
  namespace: flags
spec:
  size: 0
  database:
    secretName: dormant-database
    secretURLKey: url
---
apiVersion: unleash.nais.io/v1
kind: RemoteUnleash
metadata:
  name: shared
  namespace: flags
spec:
  unleashInstance:
    url: https://flags.example.com
  adminSecret:
    name: unleasherator-shared-admin-key
---
apiVersion: unleash.nais.io/v1
kind: ApiToken
metadata:
  name: storefront
  namespace: flags
spec:
  unleashInstance:
    apiVersion: unleash.nais.io/v1
    kind: RemoteUnleash
    name: shared
  secretName: storefront-flags
