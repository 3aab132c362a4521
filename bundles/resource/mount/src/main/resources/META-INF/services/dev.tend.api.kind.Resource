dev.tend.resource.mount.Mount
