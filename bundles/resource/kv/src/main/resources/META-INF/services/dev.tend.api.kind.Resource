dev.tend.resource.kv.KvKind
