/**
 * Turns one resource of a catalog into Tend's kinds, or says why that would not be exact. Of the
 * GAPI's packages, it depends only on {@code catalog}.
 */
@NullMarked
package dev.tend.gapi.puppet.translate;

import org.jspecify.annotations.NullMarked;
