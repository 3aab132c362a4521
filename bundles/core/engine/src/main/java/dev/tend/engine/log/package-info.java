/**
 * Turns plugins' exceptions and log lines into what the observer is told. It uses {@code bind} and
 * the engine's public types.
 */
@NullMarked
package dev.tend.engine.log;

import org.jspecify.annotations.NullMarked;
