/** The entry points that the launcher calls. They may use every package of this bundle. */
@NullMarked
package dev.tend.cli;

import org.jspecify.annotations.NullMarked;
