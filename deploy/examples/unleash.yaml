# A team's feature-flag server, and a token for one of its applications.
# It needs a PostgreSQL database, and a Secret flags-db that holds its password.
apiVersion: v1
kind: Namespace
metadata:
  name: storefront
---
apiVersion: unleash.nais.io/v1
kind: Unleash
metadata:
  name: flags
  namespace: storefront
spec:
  database:
    host: postgres
    port: "5432"
    databaseName: flags
    user: unleash
    secretName: flags-db
    secretPassKey: password
    ssl: "false"
  networkPolicy:
    allowAllSameNamespace: true
    extraEgressRules:
      - to:
          - podSelector:
              matchLabels:
                app.kubernetes.io/name: postgresql
        ports:
          - port: 5432
---
apiVersion: unleash.nais.io/v1
kind: ApiToken
metadata:
  name: checkout
  namespace: storefront
spec:
  unleashInstance:
    apiVersion: unleash.nais.io/v1
    kind: Unleash
    name: flags
  secretName: checkout-unleash
