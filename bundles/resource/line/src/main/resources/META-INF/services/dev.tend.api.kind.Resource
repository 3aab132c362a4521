dev.tend.resource.line.LineKind
