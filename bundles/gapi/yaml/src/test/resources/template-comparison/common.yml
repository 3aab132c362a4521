# These mean the same as a graph's own variables and as Ansible's.
nothing: ""
host: web-01.example.org
title: "the quick Brown fox's o'clock-run, and a well-known dog"
padded: "  two\twords \n"
lines: "first\n\n  second line\nthird\n"
accents: Ünï straße é 日本
markup: <a href="x">R&amp;D</a> <!-- c --> & 'q'
path: /etc/nginx/sites.d/a.conf
address: https://me:pw@www.example.org:8443/a/b%20c?x=1&y=2#top
port: 8080
workers: 4
zero: 0
debt: -17
huge: 12345678901234567890
ratio: 0.75
load: 2.5
enabled: true
disabled: false
names: [web, DB, cache, Web, app 1, web]
no_items: []
ports: [443, 80, 8080, 80, 22]
nested: [a, [b, [c, [d]]], [], [e]]
limits: {nofile: 1024, Core: 0, nproc: 64}
labels: {tier: front end, env: prod, Zone: "a: b"}
no_entries: {}
settings:
  listen: {port: 80, hosts: [a, b]}
  log: {level: warn, keep: 1.5}
  tags: [x1, x2]
overrides:
  listen: {hosts: [b, c], backlog: 5}
  tags: [x2, x3]
  note: "one\ntwo\n"
users:
- {name: root, uid: 0, team: ops, groups: [adm, wheel], home: {path: /root}}
- {name: deploy, uid: 1001, team: Dev, groups: [], home: {path: /srv}, shell: /bin/sh}
- {name: Backup, uid: 34, team: ops, groups: [tape], home: {path: /var/backups}}
- {name: ci, uid: 1002, team: dev, groups: [adm], home: {path: /srv}, shell: /bin/bash}
tree:
- {name: a, children: [{name: b, children: [{name: c, children: []}]}, {name: d, children: []}]}
- {name: e, children: []}
