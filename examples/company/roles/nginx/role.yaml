comment: nginx with no site. The role vhost adds those.
resources:
  pkg:
  - name: nginx
  file:
  - {name: /etc/nginx/sites-enabled/default, state: absent, notify: "svc[nginx]"}
  svc:
  - {name: nginx, state: running, startup: enabled}
