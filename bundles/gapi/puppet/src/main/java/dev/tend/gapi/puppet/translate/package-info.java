/**
 * Reads a catalog, and turns each of its resources into Tend's kinds, or says why that would not be
 * exact. It depends on none of the GAPI's other packages.
 */
@NullMarked
package dev.tend.gapi.puppet.translate;

import org.jspecify.annotations.NullMarked;
