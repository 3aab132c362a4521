comment: One site of nginx. Use it after the role nginx.
params:
  domain: {type: string}
  port: {type: int, default: 8000, doc: The local port that requests are passed to.}
  redirect: {type: string, default: ~, doc: A domain that visitors are sent to instead.}
resources:
  file:
  - name: !text "/etc/nginx/conf.d/{{ domain }}.conf"
    content: !template vhost.conf.j2
    mode: 0644
    notify: svc[nginx]
