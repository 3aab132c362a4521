/**
 * Decides which service serves each kind and GAPI, and starts the features that bring more. It
 * depends on the engine and OSGi.
 */
@NullMarked
package dev.tend.host.registry;

import org.jspecify.annotations.NullMarked;
