/** End-to-end tests of what hosts share: exports, strings, facts and locks. */
@NullMarked
package dev.tend.itests.world;

import org.jspecify.annotations.NullMarked;
