/** What the launcher shares with the command line, not with plugins. Depends on the JDK. */
@NullMarked
package dev.tend.launcher.spi;

import org.jspecify.annotations.NullMarked;
