/** The World of one prefix, in SQLite. It needs no server. */
@NullMarked
package dev.tend.world.local;

import org.jspecify.annotations.NullMarked;
