dev.tend.resource.nspawn.Nspawn
