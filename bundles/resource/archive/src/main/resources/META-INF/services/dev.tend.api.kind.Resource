dev.tend.resource.archive.ArchiveKind
