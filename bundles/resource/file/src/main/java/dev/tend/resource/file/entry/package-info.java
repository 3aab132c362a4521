/**
 * What one file, folder or link should be, how it differs from that, and what may be replaced.
 * Depends on the API, the kit and {@code spec}.
 */
@NullMarked
package dev.tend.resource.file.entry;

import org.jspecify.annotations.NullMarked;
