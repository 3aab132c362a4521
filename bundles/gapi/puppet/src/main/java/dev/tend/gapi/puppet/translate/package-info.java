/** Turns one resource of a catalog into Tend's kinds, or says why that would not be exact. */
@NullMarked
package dev.tend.gapi.puppet.translate;

import org.jspecify.annotations.NullMarked;
