dev.tend.resource.anchor.AnchorKind
