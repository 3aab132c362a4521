/**
 * Helpers for kinds that manage files: owners, checksums, sources and a resource's own state. It
 * depends on the API alone.
 */
@Export
@Version("1.0.0")
@NullMarked
package dev.tend.kit.disk;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
