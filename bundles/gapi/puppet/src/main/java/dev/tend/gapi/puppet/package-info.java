/**
 * The Puppet GAPI: gets a catalog, has it translated, and watches what it came from. Depends on the
 * API, the kit, the Puppet service and its own sub-packages.
 */
@NullMarked
package dev.tend.gapi.puppet;

import org.jspecify.annotations.NullMarked;
