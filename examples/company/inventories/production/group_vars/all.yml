env: production
domain: example.com
journal_size: 2G
db_password: !secret {age: ../db_password.age}
