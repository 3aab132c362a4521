graph: site
on_remove: undo
resources:
  file:
  - {name: /mnt/files/motd, content: "after\n", notify: "exec[reload]"}
  - {name: /mnt/files/paused, content: "paused\n"}
  - {name: /mnt/files/output, content: !ref "exec[once].stdout"}
  - {name: /mnt/files/password, content: !ref "password[db].password"}
  - {name: "@@/mnt/files/exported", content: "exported\n"}
  line:
  - {name: ours, file: /mnt/files/hosts, content: ours}
  exec:
  - {name: once, cmd: "touch /mnt/files/once; echo kept", shell: /bin/sh, creates: /mnt/files/once, undocmd: rm /mnt/files/once}
  - {name: reload, cmd: [mv, /mnt/may-reload, /mnt/reloaded], refreshonly: true}
  password:
  - {name: db, length: 8, saved: true}
  kv:
  - {name: entry, key: greeting, value: mine}
  download:
  - {name: /mnt/files/a.tar, url: "http://127.0.0.1:8000/a.tar"}
  archive:
  - {name: /mnt/files/unpacked/, source: /mnt/files/a.tar}
