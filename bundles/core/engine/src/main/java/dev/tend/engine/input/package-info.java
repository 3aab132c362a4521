/**
 * Keeps a load from using files that are being written, or that a stranger could have supplied.
 * Depends on the API alone. Tend's own front ends use it too, and it may change in any release.
 */
@Export(attribute = "x-internal:=true")
@Version("0.1.0")
@NullMarked
package dev.tend.engine.input;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
