dev.tend.resource.user.UserKind
