site_domain: example.org
site_admins: "{{ users | selectattr('team', 'eq', 'ops') | map(attribute='name') | list }}"
web_defaults: {listen: 80, gzip: on, index: [index.html, index.htm], body_limit: "{{ '8M' | human_to_bytes }}"}
web_sites:
  - names: ["www.{{ site_domain }}", "{{ site_domain }}"]
    listen: 443
    tls: {protocols: [TLSv1.2, TLSv1.3], stapling: no}
    locations:
      /: {try_files: $uri $uri/ =404}
      ~ \.php$: {fastcgi_pass: "unix:/run/php/{{ release }}.sock", fastcgi_buffers: [16, 16k]}
  - names: [status.internal]
    extra: |
      allow 192.0.2.0/24;
      deny all;
login_server_version: 9.2p1
login_options:
  Port: [22, 2222]
  PermitRootLogin: no
  MaxStartups: 10:30:100
  LoginGraceTime: 1:30
  Banner: ~
  AllowUsers: "{{ site_admins | map('lower') | join(' ') }}"
login_matches:
  - {when: {Group: sftp, Address: 192.0.2.*}, ForceCommand: internal-sftp, X11Forwarding: off}
pools:
  shop:
    balance: leastconn
    servers: [{host: app1, weight: 3}, {host: app10, port: 8081}, {host: app2, backup: yes}]
  api: {servers: [{host: api1}], check: GET /health}
db_memory_mb: 7821
db_settings:
  listen_addresses: [localhost, 192.0.2.5]
  shared_buffers: "{{ (db_memory_mb * 0.25) | round | int }}MB"
  max_connections: "{{ [workers * 50, 120] | min }}"
  fsync: yes
  checkpoint_completion_target: 0.90
  log_line_prefix: "%m [%p] it's "
db_access:
  - {type: local, user: postgres, method: peer}
  - {type: hostssl, database: [shop, crm], address: 192.0.2.0/24, options: {clientcert: verify-ca}}
sudo_rules:
  - {who: "%adm", commands: ALL}
  - {who: deploy, as: [root, www-data], password: no, commands: ["/bin/systemctl reload a:b", "/bin/ls a,b"]}
monitor_jobs:
  - job_name: node
    scrape_interval: 30s
    honor_labels: yes
    static_configs: [{targets: "{{ pools.shop.servers | map(attribute='host') | map('regex_replace', '$', ':9100') | list }}"}]
monitor_rules:
  - alert: Down
    expr: up{job="node"} == 0 and on (instance) (time() - node_boot_time_seconds{job="node"}) > 600
    annotations: {summary: !unsafe "{{ $labels.instance }} is down"}
kernel_settings: {vm.swappiness: 10, net.ipv4.ip_forward: no, net.ipv4.ip_local_port_range: [1024, 65000]}
