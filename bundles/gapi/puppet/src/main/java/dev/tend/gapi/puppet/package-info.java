/** The Puppet GAPI: gets a catalog, has it translated, and watches what it came from. */
@NullMarked
package dev.tend.gapi.puppet;

import org.jspecify.annotations.NullMarked;
