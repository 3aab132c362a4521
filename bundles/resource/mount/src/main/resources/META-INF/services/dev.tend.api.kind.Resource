dev.tend.resource.mount.MountKind
