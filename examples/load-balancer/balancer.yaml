# A load balancer whose configuration follows the live back ends. It touches one folder only.
graph: balancer
vars:
  dir: /tmp/tend-balancer
resources:
  file:
  - name: !text "{{ dir }}/"
  - name: !text "{{ dir }}/haproxy.cfg"
    content: !template haproxy.cfg.j2
    notify: exec[reload]
  exec:
  - name: reload                  # stands in for: systemctl reload haproxy
    cmd: [cp, haproxy.cfg, loaded.cfg]
    cwd: !var dir
    refreshonly: true
