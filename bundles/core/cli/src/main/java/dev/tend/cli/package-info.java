/**
 * The entry points that the launcher calls. They may depend on every package of this bundle, and no
 * other bundle depends on any.
 */
@NullMarked
package dev.tend.cli;

import org.jspecify.annotations.NullMarked;
