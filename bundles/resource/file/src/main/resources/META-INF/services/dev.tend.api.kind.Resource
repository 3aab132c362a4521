dev.tend.resource.file.FileKind
