/** Edits a part of a text file, and keeps the rest. Start at {@link dev.tend.kit.edit.TextFile}. */
@Export
@Version("1.0.0")
@NullMarked
package dev.tend.kit.edit;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
