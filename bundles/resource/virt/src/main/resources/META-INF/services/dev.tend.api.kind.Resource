dev.tend.resource.virt.Virt
