/**
 * The World "etcd": finds the cluster, runs this host's server, and manages the membership. It
 * speaks to etcd only through the client of the bundle {@code world/etcd}.
 */
@NullMarked
package dev.tend.world.cluster;

import org.jspecify.annotations.NullMarked;
