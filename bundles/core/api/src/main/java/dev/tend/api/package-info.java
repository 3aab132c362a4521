/** The few types that every other part of the API uses. Depends on the JDK alone. */
@Export
@Version("1.1.0")
@NullMarked
package dev.tend.api;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
