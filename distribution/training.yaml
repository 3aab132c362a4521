# The trial run of the build. What it uses starts quickly, so it uses what most graphs do.
graph: training
resources:
  noop:
  - name: a
