dev.tend.resource.hostname.HostnameKind
