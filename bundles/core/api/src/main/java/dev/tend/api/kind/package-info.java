/**
 * What a resource kind implements and what the engine offers it. Start at {@link
 * dev.tend.api.kind.Resource}.
 */
@Export
@Version("1.1.0")
@NullMarked
package dev.tend.api.kind;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
