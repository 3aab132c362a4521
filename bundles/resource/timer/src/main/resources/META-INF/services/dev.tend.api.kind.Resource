dev.tend.resource.timer.TimerKind
