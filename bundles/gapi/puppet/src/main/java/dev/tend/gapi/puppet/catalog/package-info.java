/**
 * Puppet's catalog as plain data. It knows nothing of Tend's kinds, or of the GAPI's other
 * packages.
 */
@NullMarked
package dev.tend.gapi.puppet.catalog;

import org.jspecify.annotations.NullMarked;
