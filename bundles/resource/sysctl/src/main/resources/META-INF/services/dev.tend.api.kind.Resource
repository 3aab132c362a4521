dev.tend.resource.sysctl.Sysctl
