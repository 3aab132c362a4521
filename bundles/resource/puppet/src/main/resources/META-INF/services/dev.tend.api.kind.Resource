dev.tend.resource.puppet.PuppetKind
