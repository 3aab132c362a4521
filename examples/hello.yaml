# Try it:  ./tend run examples/hello.yaml
# Then overwrite or delete /tmp/tend-hello/greeting, or change `who` below and save.
graph: hello
vars:
  who: world
  folder: /tmp/tend-hello
resources:
  file:
  - name: !text "{{ folder }}/"
  - name: !text "{{ folder }}/greeting"
    content: !text "Hello, {{ who }}!\n"
    mode: 0644
    notify: msg[announce]
  msg:
  - name: announce
    body: The greeting is in place.
