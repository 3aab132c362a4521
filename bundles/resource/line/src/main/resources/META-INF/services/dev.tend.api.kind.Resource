dev.tend.resource.line.Line
