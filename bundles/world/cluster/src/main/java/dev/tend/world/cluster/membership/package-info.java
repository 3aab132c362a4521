/**
 * Which hosts run servers: the cluster's state, the policy, and its changes. It depends on {@code
 * format} and etcd's client.
 */
@NullMarked
package dev.tend.world.cluster.membership;

import org.jspecify.annotations.NullMarked;
