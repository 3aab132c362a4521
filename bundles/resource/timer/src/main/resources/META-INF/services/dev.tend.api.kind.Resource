dev.tend.resource.timer.Timer
