dev.tend.resource.download.Download
