dev.tend.resource.noop.NoopKind
