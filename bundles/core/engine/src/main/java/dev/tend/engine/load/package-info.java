/**
 * The only owner of the graph in force. One thread takes messages from GAPIs, the World, plugins
 * and timers, and posts immutable updates. It may use every package but {@code session}.
 */
@NullMarked
package dev.tend.engine.load;

import org.jspecify.annotations.NullMarked;
