/**
 * The {@code archive} kind. Depends on the API, the kit, Commons Compress and XZ, which it embeds,
 * and for zstd on libzstd.
 */
@Capability(namespace = "tend.feature", name = "archive")
@NullMarked
package dev.tend.resource.archive;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Capability;
