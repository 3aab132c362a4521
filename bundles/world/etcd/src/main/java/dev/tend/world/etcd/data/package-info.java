/** Changes the data directory of a stopped etcd. It sees the API and protobuf. */
@NullMarked
package dev.tend.world.etcd.data;

import org.jspecify.annotations.NullMarked;
