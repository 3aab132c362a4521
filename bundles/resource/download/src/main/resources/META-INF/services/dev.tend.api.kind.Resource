dev.tend.resource.download.DownloadKind
