comment: The shop, a service that lists the products in its database.
params:
  port: {type: int, doc: Where it listens on 127.0.0.1.}
  db_host: {type: string}
  database: {type: string, doc: The name of the database and of its user.}
  password: {type: string}
resources:
  pkg:
  - {name: postgresql-client, before: "svc[shop]"}
  user:
  - {name: shop, system: true, shell: /usr/sbin/nologin}
  file:
  - {name: /usr/local/bin/shop, source: files/shop.pl, mode: 0755, notify: "svc[shop]"}
  - {name: /etc/shop/, mode: 0755}
  - {name: /etc/shop/password, content: !var password, owner: shop, mode: 0400, notify: "svc[shop]"}
  - name: /etc/systemd/system/shop.service
    content: !template shop.service.j2
    mode: 0644
    notify: svc[shop]
  svc:
  - {name: shop, state: running, startup: enabled}
