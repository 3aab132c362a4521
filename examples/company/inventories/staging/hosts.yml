# Batches follow this order, so the database comes first.
db:
  hosts:
    db1.staging.example.com: {address: 192.0.2.21}
web:
  hosts:
    web1.staging.example.com: {address: 192.0.2.11}
