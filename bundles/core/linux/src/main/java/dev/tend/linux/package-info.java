/** The machine as Linux offers it. Depends on the API, the JDK and the C library. */
@NullMarked
package dev.tend.linux;

import org.jspecify.annotations.NullMarked;
