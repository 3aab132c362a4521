dev.tend.resource.exec.ExecKind
