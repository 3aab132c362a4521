# The trial run of the build. What it uses starts quickly, so it uses what most graphs do.
graph: training
vars: {sites: [a, b]}
resources:
  file:
  - name: !text "{{ folder }}/etc/"
    mode: u=rwx,go=rx
  - name: !text "{{ folder }}/etc/{{ item | upper }}.conf"
    each: !var sites
    when: facts.os.family != "none"
    content: !text "{% for site in sites %}{% if site %}{{ port | default(sites | join) }}{% endif %}{% endfor %}"
    mode: 0640
    notify: exec[reload]
  - name: !text "{{ folder }}/etc/copy"
    source: training.yaml
  - name: !text "{{ folder }}/etc/link"
    target: copy
  - name: !text "{{ folder }}/edited"
    content: !ref exec[reload].stdout
  - name: !text "{{ folder }}/gone"
    state: absent
  exec:
  - name: reload
    cmd: echo reloaded
    shell: /bin/sh
    unless: exit 1
    meta: {retry: 1, sema: [one]}
  noop:
  - name: done
edges:
- from: {kind: exec, name: reload}
  to: {kind: noop, name: done}
