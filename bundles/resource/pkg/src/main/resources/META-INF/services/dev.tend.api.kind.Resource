dev.tend.resource.pkg.Pkg
