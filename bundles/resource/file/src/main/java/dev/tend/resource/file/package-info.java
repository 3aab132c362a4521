/** The {@code file} kind: files, folders, symbolic links and trees. Depends on the API alone. */
@Capability(namespace = "tend.feature", name = "core")
@NullMarked
package dev.tend.resource.file;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Capability;
