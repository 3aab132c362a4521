dev.tend.resource.hostname.Hostname
