/**
 * SQLite for Tend's own bundles, since a native library can be loaded by one bundle only. It is not
 * for plugins, and may change in any release.
 */
@Export(attribute = "x-friends:='dev.tend.world.local'")
@Version("0.1.0")
@NullMarked
package dev.tend.ledger.sqlite;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
