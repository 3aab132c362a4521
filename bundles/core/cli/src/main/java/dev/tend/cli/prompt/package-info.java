/** The interactive shell's end at the terminal. JLine is private. */
@NullMarked
package dev.tend.cli.prompt;

import org.jspecify.annotations.NullMarked;
