/** Metrics for Prometheus. Its client library is private. */
@NullMarked
package dev.tend.service.metrics;

import org.jspecify.annotations.NullMarked;
