/**
 * Manages other hosts over SSH. It depends on the API, the engine, the plugin host and {@code
 * control}.
 */
@NullMarked
package dev.tend.service.remote;

import org.jspecify.annotations.NullMarked;
