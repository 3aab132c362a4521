/** Both ends of the control socket, and what passes between them. The client needs no OSGi. */
@NullMarked
package dev.tend.cli.control;

import org.jspecify.annotations.NullMarked;
