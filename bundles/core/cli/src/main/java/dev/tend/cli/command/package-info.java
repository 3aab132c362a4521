/** What each command does. Depends on {@code arguments}, {@code settings} and {@code report}. */
@NullMarked
package dev.tend.cli.command;

import org.jspecify.annotations.NullMarked;
