/**
 * The scheduler: a state machine with events in, commands out and time injected. It starts no
 * thread and does no I/O.
 */
@NullMarked
package dev.tend.engine.schedule;

import org.jspecify.annotations.NullMarked;
