/**
 * Edits a part of a text file and keeps the rest, also while other programs write to it. Extend
 * {@link dev.tend.kit.edit.LineEdit} or implement {@link dev.tend.kit.edit.TextEdit}, and give that
 * to a {@link dev.tend.kit.edit.TextFile}. Depends on the API and the rest of the kit.
 */
@Export
@Version("1.0.0")
@NullMarked
package dev.tend.kit.edit;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
