/**
 * The World "etcd": finds the cluster, and does this host's part in it. It depends on its
 * sub-packages, and speaks to etcd only through the client of the bundle {@code world/etcd}.
 */
@NullMarked
package dev.tend.world.cluster;

import org.jspecify.annotations.NullMarked;
