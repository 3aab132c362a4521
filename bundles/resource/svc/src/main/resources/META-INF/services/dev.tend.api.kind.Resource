dev.tend.resource.svc.Svc
