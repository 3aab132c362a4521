/**
 * What the launcher and the command-line bundle share. It is not for plugins. Depends on the JDK
 * alone.
 */
@NullMarked
package dev.tend.launcher.spi;

import org.jspecify.annotations.NullMarked;
