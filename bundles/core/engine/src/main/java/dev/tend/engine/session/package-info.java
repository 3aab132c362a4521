/**
 * One run: its event loop, its end, and operators' requests. It puts all the other packages of the
 * engine together.
 */
@NullMarked
package dev.tend.engine.session;

import org.jspecify.annotations.NullMarked;
