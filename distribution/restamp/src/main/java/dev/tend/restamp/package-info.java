/** A step of the build; it is not shipped. Depends on the JDK alone. */
@NullMarked
package dev.tend.restamp;

import org.jspecify.annotations.NullMarked;
