dev.tend.resource.exec.Exec
