postgresql_settings:
  max_connections: 200
  shared_buffers: 512MB
