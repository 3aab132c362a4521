# A web server: nginx, an account for the site, its page, and a timer that keeps a status page fresh.
# As root, on a Debian machine that you can spare: tend run site.yaml, then curl localhost:8080.
# "tend apply site.yaml --destroy" takes it away again, all but nginx's own configuration files.
graph: webserver
on_remove: undo
vars:
  site: shop
  port: 8080
resources:
  pkg:
  - name: nginx
  user:
  - {name: shop, system: true, homedir: /srv/shop, shell: /usr/sbin/nologin}
  file:
  - {name: /srv/shop/, owner: shop, mode: 0755}
  - {name: /srv/shop/index.html, content: !template index.html.j2, owner: shop, mode: 0644}
  - name: /etc/nginx/conf.d/shop.conf
    content: !template nginx.conf.j2
    mode: 0644
    notify: svc[nginx]
  - name: /etc/systemd/system/shop-status.service
    source: shop-status.service
    mode: 0644
    after: user[shop]
  svc:
  - {name: nginx, state: running, startup: enabled}
  cron:
  - {name: shop-status, trigger: OnCalendar, time: minutely}
