/**
 * Safe and durable access to files, through descriptors instead of paths. Depends on the API and
 * the C library.
 */
@NullMarked
package dev.tend.linux.disk;

import org.jspecify.annotations.NullMarked;
