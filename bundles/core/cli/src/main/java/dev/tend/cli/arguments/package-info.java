/** The commands and flags, their parser and their help. Uses no other package of this bundle. */
@NullMarked
package dev.tend.cli.arguments;

import org.jspecify.annotations.NullMarked;
