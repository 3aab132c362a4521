dev.tend.resource.user.User
