dev.tend.resource.virt.VirtKind
