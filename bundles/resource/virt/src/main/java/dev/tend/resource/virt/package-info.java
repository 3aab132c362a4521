/** The {@code virt} kind. */
@NullMarked
package dev.tend.resource.virt;

import org.jspecify.annotations.NullMarked;
