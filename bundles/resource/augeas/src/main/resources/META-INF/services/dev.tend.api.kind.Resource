dev.tend.resource.augeas.AugeasKind
