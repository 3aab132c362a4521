dev.tend.resource.anchor.Anchor
