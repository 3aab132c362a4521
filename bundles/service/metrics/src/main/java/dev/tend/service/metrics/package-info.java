/** Metrics for Prometheus. Depends on the engine and on control; the client library is private. */
@NullMarked
package dev.tend.service.metrics;

import org.jspecify.annotations.NullMarked;
