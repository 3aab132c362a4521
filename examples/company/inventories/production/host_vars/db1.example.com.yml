address: 198.51.100.21
journal_size: 8G
