dev.tend.resource.pkg.PkgKind
