graph: shared
vars: {role: web}
share: [role]
resources:
  file:
  - {name: "@@/mnt/from two", content: !!binary /wA=, mode: 0600, meta: {retry: 1}}
  kv:
  - {name: entry, key: greeting, value: mine}
