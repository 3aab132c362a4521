# These have the types of YAML 1.1, or are templates.
mode: 0644
mask: 0x1F
minutes: 1:30
thousand: 1_000
release: 1.10
exponent: 1.5e+3
no_exponent: 1e3
agreed: yes
switched: off
unset: ~
digits: "80"
false_text: "false"
url: "http://{{ host }}:{{ port }}/"
same_port: "{{ port }}"
next_port: "{{ port + 1 }}"
all_names: "{{ names + ['extra'] }}"
is_big: "{{ port > 1024 }}"
merged: "{{ settings | combine(overrides, recursive=true) }}"
as_json: "{{ limits | to_json }}"
spelled_list: "[{% for p in ports %}{{ p }},{% endfor %}]"
broken: "{{ nope }}"
literal: !unsafe "{{ port }}"
mixed: [1, two, 3.5, yes, ~, "{{ port }}", {k: ~}]
folded: >
  one {{ workers }}
  two
