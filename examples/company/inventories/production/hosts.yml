# Batches follow this order, so the database comes first.
db:
  hosts:
    db1.example.com:
web:
  hosts:
    web[01:49].example.com:
canary:
  hosts:
    web01.example.com:
