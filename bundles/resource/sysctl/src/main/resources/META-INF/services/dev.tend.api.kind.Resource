dev.tend.resource.sysctl.SysctlKind
