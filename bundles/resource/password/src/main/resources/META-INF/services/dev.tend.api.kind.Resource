dev.tend.resource.password.PasswordKind
