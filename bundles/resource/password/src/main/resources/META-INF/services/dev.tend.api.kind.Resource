dev.tend.resource.password.Password
