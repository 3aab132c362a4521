dev.tend.resource.msg.MsgKind
