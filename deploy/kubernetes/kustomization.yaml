# Two replicas on stores that you run. docs/installing.md has the steps.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization

namespace: headwater
labels:
  - pairs: { app.kubernetes.io/name: headwater }
    includeSelectors: true

resources:
  - namespace.yaml
  - deployment.yaml
  - service.yaml
  - disruption-budget.yaml

# Built from deploy/Dockerfile, and pushed to a registry of yours.
images:
  - { name: headwater, newName: registry.example.com/headwater, newTag: dev }

# A generated name holds a hash of the content, so a change replaces the replicas.
configMapGenerator:
  - name: headwater
    literals:
      - HEADWATER_SCHEDULE_WORKERS=2
secretGenerator:
  - name: headwater
    envs: [secrets.env] # Made from secrets.example.env.
