/**
 * The framing that the control socket and the connections to remote hosts share. It depends on the
 * API alone.
 */
@Export(attribute = "x-internal:=true")
@Version("0.1.0")
@NullMarked
package dev.tend.control.frame;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
