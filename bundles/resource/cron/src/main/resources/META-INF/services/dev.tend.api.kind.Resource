dev.tend.resource.cron.Cron
