env: staging
domain: staging.example.com
db_password: !secret {age: ../db_password.age}
