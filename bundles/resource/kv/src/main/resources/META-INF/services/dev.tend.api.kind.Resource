dev.tend.resource.kv.Kv
