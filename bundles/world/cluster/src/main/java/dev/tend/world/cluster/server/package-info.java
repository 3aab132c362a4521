/**
 * Runs this host's etcd as a child process. It depends on {@code config}, {@code membership} and
 * {@code format}.
 */
@NullMarked
package dev.tend.world.cluster.server;

import org.jspecify.annotations.NullMarked;
