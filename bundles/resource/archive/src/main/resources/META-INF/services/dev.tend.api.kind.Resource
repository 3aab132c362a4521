dev.tend.resource.archive.Archive
