# A back end. It only says what it is; docs/world.md shows how to run this beside balancer.yaml.
graph: backend
vars:
  role: web
  address: !text "{{ facts.addresses[0] | default('127.0.0.1') }}"
  port: 8080
share: [role, address, port]
