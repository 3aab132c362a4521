comment: PostgreSQL with one database, which belongs to a user of the same name.
params:
  listen: {type: string, doc: The address that clients connect to.}
  database: {type: string}
  password: {type: string}
  schema: {type: string, doc: "A file of SQL, which runs at first and after each edit."}
  clients: {type: list, doc: The IPv4 addresses that may log in.}
defaults:
  postgresql_version: 15
  postgresql_settings: {}
vars:
  etc: !text "/etc/postgresql/{{ postgresql_version }}/main"
  schema_copy: !text "/var/lib/postgresql/{{ database }}.sql"
resources:
  pkg:
  - {name: postgresql, package: !text "postgresql-{{ postgresql_version }}"}
  file:
  - name: !text "{{ etc }}/conf.d/tend.conf"
    content: !template tend.conf.j2
    mode: 0644
    after: pkg[postgresql]
    notify: svc[postgresql]
  - name: !text "{{ etc }}/pg_hba.conf"
    content: !template pg_hba.conf.j2
    after: pkg[postgresql]
    notify: exec[reload postgresql]
  - name: !var schema_copy
    source: !var schema
    mode: 0644
    after: pkg[postgresql]
    notify: exec[load schema]
  svc:
  - name: postgresql
    unit: !text "postgresql@{{ postgresql_version }}-main"
    state: running
    on_refresh: restart
  exec:
  - name: reload postgresql     # a new client needs no restart
    cmd: [pg_ctlcluster, !var postgresql_version, main, reload]
    refreshonly: true
    after: svc[postgresql]
  - name: create user
    user: postgres
    cwd: /
    cmd: [createuser, !var database]
    unless: [psql, -c, !text 'SET ROLE "{{ database }}"']
    after: exec[reload postgresql]
  - name: create database
    user: postgres
    cwd: /
    cmd: [createdb, --owner, !var database, !var database]
    unless: [psql, -c, SELECT, !var database]
    after: exec[create user]
  - name: set password          # in the environment, since any user can read a command's arguments
    user: postgres
    cwd: /
    env: {PGPASSWORD: !var password, DB: !var database}
    shell: /bin/sh
    cmd: printf '%s\n' "$PGPASSWORD" "$PGPASSWORD" | psql -c "\password $DB"
    unless: psql -h 127.0.0.1 -U "$DB" -c SELECT
    every: 300                  # nothing tells "tend run" of a password that was changed by hand
    after: exec[create database]
  - name: load schema
    user: postgres
    cwd: /
    env: {PGOPTIONS: !text "-c role={{ database }}"}
    cmd: [psql, -v, ON_ERROR_STOP=1, -1f, !var schema_copy, !var database]
    refreshonly: true
    after: exec[create database]
