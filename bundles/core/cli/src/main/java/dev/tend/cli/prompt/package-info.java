/** The interactive shell at the terminal. Depends on control; JLine is private. */
@NullMarked
package dev.tend.cli.prompt;

import org.jspecify.annotations.NullMarked;
