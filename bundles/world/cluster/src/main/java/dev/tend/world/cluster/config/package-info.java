/**
 * The cluster's flags and credentials, and what the prefix remembers of them. It depends on {@code
 * membership}, {@code format} and {@code tls}.
 */
@NullMarked
package dev.tend.world.cluster.config;

import org.jspecify.annotations.NullMarked;
