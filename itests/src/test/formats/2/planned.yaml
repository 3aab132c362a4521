graph: planned
resources:
  file:
  - {name: /mnt/planned, content: "é\n", mode: 0600, notify: "exec[tell]"}
  - {name: /mnt/secret, content: !secret hush}
  exec:
  - {name: tell, cmd: [touch, /mnt/told], refreshonly: true, meta: {retry: 1}}
