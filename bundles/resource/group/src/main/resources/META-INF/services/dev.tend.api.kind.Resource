dev.tend.resource.group.Group
