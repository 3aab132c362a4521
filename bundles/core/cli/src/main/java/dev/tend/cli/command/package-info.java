/**
 * What each command does, and what a run needs around it. Depends on {@code arguments}, {@code
 * settings}, {@code report} and {@code prompt}.
 */
@NullMarked
package dev.tend.cli.command;

import org.jspecify.annotations.NullMarked;
