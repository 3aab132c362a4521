dev.tend.resource.msg.Msg
