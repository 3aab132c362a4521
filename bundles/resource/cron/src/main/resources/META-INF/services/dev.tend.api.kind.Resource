dev.tend.resource.cron.CronKind
