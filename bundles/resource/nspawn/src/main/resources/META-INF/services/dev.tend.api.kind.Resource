dev.tend.resource.nspawn.NspawnKind
