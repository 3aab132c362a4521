graph: template
vars: {word: hello, n: 3, list: [b, a, 10], map: {key: value, deep: {x: 1.5}}}
resources:
  file: [{name: /a, content: !template input.j2}]
include: with-ansible.yaml
