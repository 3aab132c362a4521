# Rolls a release out to one host at a time, and stops at the first host that it leaves unhealthy.
# It touches one folder only. docs/world.md shows how to run several hosts on one machine.
graph: rolling
vars:
  dir: !text "/tmp/tend-rolling-{{ facts.hostname }}"
  release: !world {key: release, default: "1.0"}
  one_at_a_time: &locked {lock: "rolling:1"}
resources:
  file:
  - name: !text "{{ dir }}/"
  - name: !text "{{ dir }}/release"
    content: !text "{{ release }}\n"
    notify: exec[restart]
    meta: *locked
  exec:
  - name: restart                 # stands in for: systemctl restart app
    cmd: [cp, release, running]
    cwd: !var dir
    refreshonly: true
    notify: exec[health]
    meta: *locked
  - name: health                  # fails for a release named "broken"
    cmd: [grep, -qv, broken, running]
    cwd: !var dir
    refreshonly: true
    meta: {<<: *locked, retry: 2, delay: 200}
