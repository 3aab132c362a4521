/**
 * Both ends of the control socket, and its protocol. The client needs no OSGi. It may depend on
 * every other package of this bundle.
 */
@Export(attribute = "x-internal:=true")
@Version("0.1.0")
@NullMarked
package dev.tend.control.socket;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
