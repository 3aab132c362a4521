dev.tend.resource.noop.Noop
