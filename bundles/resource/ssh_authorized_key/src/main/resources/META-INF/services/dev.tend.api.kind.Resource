dev.tend.resource.sshkey.AuthorizedKey
