/**
 * The {@code file} kind: the check, repair, removal and undo of files, folders, symbolic links and
 * trees. Depends on the API, the kit and its own sub-packages.
 */
@Capability(namespace = "tend.feature", name = "core")
@NullMarked
package dev.tend.resource.file;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Capability;
