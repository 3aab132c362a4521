dev.tend.resource.group.GroupKind
