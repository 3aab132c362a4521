/**
 * The command line: flags, commands and exit statuses. Depends on the engine's exported package;
 * picocli is private.
 */
@NullMarked
package dev.tend.cli;

import org.jspecify.annotations.NullMarked;
