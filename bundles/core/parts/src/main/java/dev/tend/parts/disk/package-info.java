/** Small jobs on the file system that several bundles have. It sees the JDK alone. */
@NullMarked
package dev.tend.parts.disk;

import org.jspecify.annotations.NullMarked;
