/** The client of etcd. It sees the API, jetcd's protocol classes and gRPC. */
@NullMarked
package dev.tend.world.etcd;

import org.jspecify.annotations.NullMarked;
