dev.tend.resource.sshkey.AuthorizedKeyKind
