graph: company
# Staging, so that production is never changed by default. For that: -i inventories/production/hosts.yml
inventory: inventories/staging/hosts.yml

# What all environments share. An inventory overrides any of it.
vars:
  app_port: 8000
  sites:
  - {domain: !text "shop.{{ domain }}", port: !var app_port}
  - {domain: !text "www.{{ domain }}", redirect: !text "shop.{{ domain }}"}

use:
- base

- role: postgresql
  when: '"db" in group_names'
  after: role[base]
  with:
    listen: !var address
    database: shop
    password: !var db_password
    schema: files/shop.sql
    clients: !expr groups.web | map('extract', hostvars, 'address')

- role: app
  when: '"web" in group_names'
  after: role[base]
  with:
    port: !var app_port
    db_host: !expr hostvars[groups.db[0]].address
    database: shop
    password: !var db_password

- role: nginx
  when: '"web" in group_names'
  after: role[base]

- role: vhost
  name: !var item.domain
  each: !var sites
  when: '"web" in group_names'
  after: role[nginx]
  on_remove: undo               # a site that leaves the list leaves the servers
  with: !var item
