/** The {@code file} kind: files, folders, symbolic links and trees. Depends on the API alone. */
@NullMarked
package dev.tend.resource.file;

import org.jspecify.annotations.NullMarked;
