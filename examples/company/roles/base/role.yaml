comment: What every server has.
defaults:
  base_packages: [curl]
  journal_size: 500M
resources:
  pkg:
  - {name: !var item, each: !var base_packages}
  file:
  - name: /etc/motd
    content: !text "{{ inventory_hostname }} ({{ env }}) is managed by Tend.\n"
    mode: 0644
  - name: /etc/systemd/journald.conf.d/size.conf
    content: !text "[Journal]\nSystemMaxUse={{ journal_size }}\n"
    mode: 0644
    notify: svc[systemd-journald]
  - {name: /etc/systemd/journald.conf.d/, mode: 0755}
  svc:
  - {name: systemd-journald, state: running}
