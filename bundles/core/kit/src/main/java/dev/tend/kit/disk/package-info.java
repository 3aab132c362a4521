/** Small jobs on the file system that several bundles have. It sees the JDK alone. */
@Export
@Version("1.0.0")
@NullMarked
package dev.tend.kit.disk;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
