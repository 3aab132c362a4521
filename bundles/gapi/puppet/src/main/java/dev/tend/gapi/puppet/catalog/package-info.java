/** Puppet's catalog as plain data. It knows nothing of Tend's kinds. */
@NullMarked
package dev.tend.gapi.puppet.catalog;

import org.jspecify.annotations.NullMarked;
