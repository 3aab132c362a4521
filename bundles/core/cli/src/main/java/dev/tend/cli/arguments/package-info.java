/**
 * The commands and flags that exist, their parser, and their help. Depends on no other package of
 * this bundle.
 */
@NullMarked
package dev.tend.cli.arguments;

import org.jspecify.annotations.NullMarked;
