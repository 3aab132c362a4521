dev.tend.resource.svc.SvcKind
