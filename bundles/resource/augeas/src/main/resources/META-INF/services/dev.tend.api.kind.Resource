dev.tend.resource.augeas.Augeas
