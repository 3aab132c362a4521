/**
 * What the engine needs of a ledger and of a plugin host. It is for Tend's own bundles, and may
 * change in any release.
 */
@Export(attribute = "x-internal:=true")
@Version("0.1.0")
@NullMarked
package dev.tend.engine.spi;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
