/** The one component that wires the engine to the service registry. */
@NullMarked
package dev.tend.engine.osgi;

import org.jspecify.annotations.NullMarked;
