graph: seed
on_remove: undo
vars: {port: 80, sites: [a, b], base: &base {mode: 0644, owner: root}}
share: [port]
resources:
  file:
  - {<<: *base, name: !text "/srv/{{ item }}", each: !var sites, when: port > 1, content: !!binary aGk=}
  - name: "@@/srv/shared"
    content: |
      text
  - {name: /srv/key, content: !ref "password[p].password", notify: "svc[s]", meta: {retry: 1, limit: 0.5, burst: 1, sema: ["a:2"]}}
  password: [{name: p, length: 8}]
  exec: [{name: e, cmd: [a, b], env: {A: !secret x}, timeout: 3, after: ["file[/srv/a]"]}]
  svc: [{name: s, state: running}]
  cron: [{name: c, unit: s.service, time: daily}]
  user: [{name: u, uid: 5, groups: [g]}]
  mount: [{name: /m, device: none, type: tmpfs, options: {size: 1m}}]
  line: [{name: l, file: /f, content: !fact os.id}]
  kv: [{name: k, key: k, value: !world {key: w, default: x}}]
collect: [{kind: file, pattern: /srv/}]
edges:
- {from: {kind: exec, name: e}, to: {kind: svc, name: s}, notify: true}
